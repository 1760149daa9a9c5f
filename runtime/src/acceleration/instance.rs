//! Geometries, placed in the world.

use super::bounds::Bounds;
use super::geometry::Geometry;
use super::ray::Line;
use crate::math::{Mat4, Mat4x3, Vec3};

/// One placement of some geometries, as in `VkAccelerationStructureInstanceKHR`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Instance {
    pub(super) geometries: Vec<Geometry>,
    pub(crate) object_to_world: Affine,
    pub(crate) world_to_object: Affine,
    pub(crate) custom_index: u32,
    pub(super) mask: u8,
    pub(crate) hit_group: u32,
    pub(super) culls_faces: bool,
    pub(super) flips_facing: bool,
    /// Overrides the opacity of the geometries.
    pub(super) is_opaque: Option<bool>,
}

/// Vulkan has 24 bits for each of an instance's two numbers.
const MAX_INDEX: u32 = (1 << 24) - 1;

impl Instance {
    /// With the identity for a transform, the mask `0xff`, and 0 for the custom index and the hit group. A
    /// geometry's position in the list is its `gl_GeometryIndexEXT`.
    pub fn new(geometries: impl IntoIterator<Item = Geometry>) -> Self {
        Self {
            geometries: geometries.into_iter().collect(),
            object_to_world: Affine::IDENTITY,
            world_to_object: Affine::IDENTITY,
            custom_index: 0,
            mask: 0xff,
            hit_group: 0,
            culls_faces: true,
            flips_facing: false,
            is_opaque: None,
        }
    }

    /// Sets the transform from the object's space to the world.
    ///
    /// # Panics
    ///
    /// Unless it is affine and has an inverse, as Vulkan demands.
    #[track_caller]
    pub fn transform(self, object_to_world: Mat4) -> Self {
        let columns: [[f32; 4]; 4] = object_to_world.to_array().map(Into::into);
        // The product or the inverse of affine matrices may be a few roundings off.
        let last_row = columns.map(|column| column[3]);
        assert!(
            last_row.iter().zip([0.0, 0.0, 0.0, 1.0]).all(|(entry, affine)| (entry - affine).abs() <= 1e-5),
            "an instance's transform must be affine, but its last row is {last_row:?}: is it transposed?"
        );
        let object_to_world = Affine(columns.map(|[x, y, z, _]| [x, y, z].map(f64::from)));
        let world_to_object = object_to_world.inverse();
        let is_finite = |affine: &Affine| affine.0.as_flattened().iter().all(|&entry| (entry as f32).is_finite());
        assert!(
            is_finite(&object_to_world) && is_finite(&world_to_object),
            "an instance's transform must have an inverse, but its columns are {columns:?}: to hide it, give it the mask 0"
        );
        Self { object_to_world, world_to_object, ..self }
    }

    /// Sets `gl_InstanceCustomIndexEXT`.
    ///
    /// # Panics
    ///
    /// If it has more than 24 bits.
    #[track_caller]
    pub fn custom_index(self, index: u32) -> Self {
        assert!(index <= MAX_INDEX, "an instance's custom index has 24 bits, so it can't be {index}");
        Self { custom_index: index, ..self }
    }

    /// A ray sees the instance only if its cull mask shares a bit with this one.
    pub fn mask(self, mask: u8) -> Self {
        Self { mask, ..self }
    }

    /// Sets the first of its hit groups (`instanceShaderBindingTableRecordOffset`). A hit uses the group
    /// `first + offset + stride * geometry`, with the offset and the stride of its `traceRayEXT`.
    ///
    /// # Panics
    ///
    /// If it has more than 24 bits.
    #[track_caller]
    pub fn hit_group(self, first: u32) -> Self {
        assert!(first <= MAX_INDEX, "an instance's hit group has 24 bits, so it can't be {first}");
        Self { hit_group: first, ..self }
    }

    /// No ray culls its triangles by their facing (`VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR`).
    pub fn facing_cull_disable(self) -> Self {
        Self { culls_faces: false, ..self }
    }

    /// Swaps the front and the back of its triangles (`VK_GEOMETRY_INSTANCE_TRIANGLE_FLIP_FACING_BIT_KHR`).
    pub fn flip_facing(self) -> Self {
        Self { flips_facing: true, ..self }
    }

    /// Makes all its geometries opaque, unless a ray's flags say otherwise (`VK_GEOMETRY_INSTANCE_FORCE_OPAQUE_BIT_KHR`).
    pub fn force_opaque(self) -> Self {
        Self { is_opaque: Some(true), ..self }
    }

    /// The opposite of [`force_opaque`](Self::force_opaque), which it replaces.
    pub fn force_no_opaque(self) -> Self {
        Self { is_opaque: Some(false), ..self }
    }

    /// The bounds of one of its geometries in the world, with room for the rounding of a ray on its way into
    /// the object's space.
    pub(super) fn world_bounds(&self, geometry: &Geometry) -> Bounds {
        let bounds = geometry.primitives.bvh.bounds();
        if bounds.is_empty() {
            return bounds;
        }
        let [low, high] = Bounds::around(bounds.corners().map(|corner| self.object_to_world.apply(corner, 1.0))).0;
        let room = low.into_iter().chain(high).fold(0.0, |most: f32, it| most.max(it.abs())) * 8.0 * f32::EPSILON;
        Bounds([low.map(|it| (it - room).max(f32::MIN)), high.map(|it| (it + room).min(f32::MAX))])
    }

    /// A line of the world, in the object's space. Its parameter `t` stays the same.
    #[inline]
    pub(crate) fn object_line(&self, line: Line) -> Line {
        Line {
            origin: self.world_to_object.apply(line.origin, 1.0),
            direction: self.world_to_object.apply(line.direction, 0.0),
        }
    }
}

/// The images of the three axes, and of the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Affine([[f64; 3]; 4]);

impl Affine {
    const IDENTITY: Affine = Affine([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]);

    /// `weight` is 1 for a point and 0 for a direction.
    #[inline(always)]
    fn apply(&self, [x, y, z]: [f32; 3], weight: f64) -> [f32; 3] {
        let [a, b, c, d] = &self.0;
        let row = |i: usize| (a[i] * x as f64 + b[i] * y as f64 + c[i] * z as f64 + d[i] * weight) as f32;
        [row(0), row(1), row(2)]
    }

    /// It isn't finite if there is none.
    fn inverse(&self) -> Affine {
        use crate::math::{DVec3, cross, dot};
        let [a, b, c, origin] = self.0.map(DVec3::from);
        let rows = [cross(b, c), cross(c, a), cross(a, b)].map(|row| row / dot(a, cross(b, c)));
        // Adding zero turns a negative zero into the one that a test expects.
        let column = |i: usize| rows.map(|row| <[f64; 3]>::from(row)[i] + 0.0);
        Affine([column(0), column(1), column(2), rows.map(|row| 0.0 - dot(row, origin))])
    }

    pub(crate) fn to_matrix(self) -> Mat4x3 {
        let [a, b, c, d] = self.0.map(|column| Vec3::from(column.map(|entry| entry as f32)));
        Mat4x3::new(a, b, c, d)
    }
}
