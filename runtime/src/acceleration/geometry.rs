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
        let triangle = |triple: &[u32; 3]| triple.map(|index| positions[index as usize].into());
        let (bvh, indices) = hierarchy("triangle", triples.iter().map(triangle));
        let triangles = Some(indices.iter().map(|&index| triangle(&triples[index as usize])).collect());
        Self::new(Primitives { bvh, indices, triangles })
    }

    /// Opaque boxes, each as its lowest corner and its highest. A shader decides what lies inside.
    ///
    /// # Panics
    ///
    /// If an active box isn't finite, or its corners are the wrong way round.
    #[track_caller]
    pub fn boxes(boxes: &[[Vec3; 2]]) -> Self {
        let corners = || boxes.iter().map(|corners| corners.map(<[f32; 3]>::from));
        for (index, [low, high]) in corners().enumerate().filter(|(_, corners)| is_active(corners)) {
            let is_reversed = (0..3).any(|axis| low[axis] > high[axis]);
            assert!(!is_reversed, "box {index} goes from {low:?} to {high:?}, but its lowest corner must come first");
        }
        let (bvh, indices) = hierarchy("box", corners());
        Self::new(Primitives { bvh, indices, triangles: None })
    }

    fn new(primitives: Primitives) -> Self {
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

fn is_active(points: &[[f32; 3]]) -> bool {
    !points.iter().any(|point| point[0].is_nan())
}

#[track_caller]
fn hierarchy<const N: usize>(kind: &str, primitives: impl ExactSizeIterator<Item = [[f32; 3]; N]>) -> (Bvh, Vec<u32>) {
    let mut infinite = None;
    let built = Bvh::new(primitives.enumerate().map(|(index, points)| {
        if points.into_iter().all(is_finite) {
            return Bounds::around(points);
        }
        infinite = infinite.or(is_active(&points).then_some((index, points)));
        Bounds::EMPTY
    }));
    if let Some((index, points)) = infinite {
        panic!("{kind} {index} is not finite: {points:?}");
    }
    built
}

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.primitives.triangles.is_some() { "triangles" } else { "boxes" };
        f.debug_struct("Geometry").field(kind, &self.primitives.indices.len()).field("opaque", &self.is_opaque).finish()
    }
}
