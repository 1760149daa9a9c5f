//! Triangles and boxes, in the space of their object.

use std::fmt;
use std::sync::Arc;

use super::bounds::Bounds;
use super::bvh::Bvh;
use super::ray::is_finite;
use super::triangle::Triangle;
use crate::math::Vec3;

/// A list of triangles or of boxes, as in `VkAccelerationStructureGeometryKHR`.
///
/// Its hierarchy is built once, and its clones share it. As in Vulkan, a primitive with a NaN for an x is
/// inactive: it keeps its index, and no ray hits it.
#[derive(Clone)]
#[must_use]
pub struct Geometry {
    pub(super) primitives: Arc<Primitives>,
    pub(super) is_opaque: bool,
    pub(super) may_repeat: bool,
}

pub(super) struct Primitives {
    pub(super) bvh: Bvh,
    /// The index of each leaf's primitive.
    pub(super) indices: Vec<u32>,
    /// Each leaf's triangle. `None` for boxes, which are just the bounds of the leaves.
    pub(super) triangles: Option<Vec<Triangle>>,
}

impl Geometry {
    /// Opaque triangles, each made of three `indices` into `positions`.
    ///
    /// # Panics
    ///
    /// If the indices don't make whole triangles, one is out of range, or an active triangle isn't finite.
    #[track_caller]
    pub fn triangles(positions: &[Vec3], indices: &[u32]) -> Self {
        let (triples, rest) = indices.as_chunks::<3>();
        assert!(rest.is_empty(), "{} indices don't make whole triangles", indices.len());
        if let Some(at) = indices.iter().position(|&index| index as usize >= positions.len()) {
            panic!("triangle {} has the index {}, but there are {} positions", at / 3, indices[at], positions.len());
        }
        let triangles: Vec<Triangle> =
            triples.iter().map(|triple| triple.map(|index| positions[index as usize].into())).collect();
        let bounds = bounds_of("triangle", &triangles);
        Self::new(&bounds, Some(triangles))
    }

    /// Opaque boxes, each as its lowest corner and its highest. A shader decides what lies inside.
    ///
    /// # Panics
    ///
    /// If an active box isn't finite, or its corners are the wrong way round.
    #[track_caller]
    pub fn boxes(boxes: &[[Vec3; 2]]) -> Self {
        let corners: Vec<[[f32; 3]; 2]> = boxes.iter().map(|corners| corners.map(Into::into)).collect();
        let bounds = bounds_of("box", &corners);
        for (index, (bounds, [low, high])) in bounds.iter().zip(&corners).enumerate() {
            let is_ordered = bounds.is_empty() || (0..3).all(|axis| low[axis] <= high[axis]);
            assert!(is_ordered, "box {index} goes from {low:?} to {high:?}, but its lowest corner must come first");
        }
        Self::new(&bounds, None)
    }

    fn new(bounds: &[Bounds], triangles: Option<Vec<Triangle>>) -> Self {
        let (bvh, indices) = Bvh::new(bounds);
        let triangles = triangles.map(|all| indices.iter().map(|&index| all[index as usize]).collect());
        let primitives = Primitives { bvh, indices, triangles };
        Self { primitives: Arc::new(primitives), is_opaque: true, may_repeat: false }
    }

    /// With `false`, an any-hit shader or a ray query decides about each hit (`VK_GEOMETRY_OPAQUE_BIT_KHR`).
    pub fn opaque(self, opaque: bool) -> Self {
        Self { is_opaque: opaque, ..self }
    }

    /// With `false`, the geometry lacks `VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR`, so a device may offer
    /// a primitive to one ray several times. Those of [`assert_portable`](crate::assert_portable) then do.
    pub fn no_duplicate_any_hit(self, no_duplicates: bool) -> Self {
        Self { may_repeat: !no_duplicates, ..self }
    }
}

/// An inactive primitive has empty bounds.
#[track_caller]
fn bounds_of<const N: usize>(kind: &str, primitives: &[[[f32; 3]; N]]) -> Vec<Bounds> {
    let is_active = |points: &[[f32; 3]; N]| !points.iter().any(|point| point[0].is_nan());
    if let Some(index) =
        primitives.iter().position(|points| is_active(points) && !points.iter().copied().all(is_finite))
    {
        panic!("{kind} {index} is not finite: {:?}", primitives[index]);
    }
    primitives.iter().map(|points| if is_active(points) { Bounds::around(*points) } else { Bounds::EMPTY }).collect()
}

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.primitives.triangles.is_some() { "triangles" } else { "boxes" };
        f.debug_struct("Geometry").field(kind, &self.primitives.indices.len()).field("opaque", &self.is_opaque).finish()
    }
}
