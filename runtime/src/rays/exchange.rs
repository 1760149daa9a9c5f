//! What a shader of a pipeline is given, and what it gives back.
//!
//! Each shader has Rust types of its own. So payloads, callable data and hit attributes pass as bytes, which
//! all shaders pack alike.

use crate::acceleration::instance::Instance;
use crate::acceleration::ray::{Line, Ray};
use crate::acceleration::structure::Scene;
use crate::acceleration::traversal::Hit;
use crate::math::{Mat4x3, UVec3, Vec3};
use crate::memory::{Data, Layout, decode, encode};

/// A variable that shaders pass to each other.
#[derive(Debug)]
pub struct RayData {
    pub(super) name: &'static str,
    /// Its type, without any names. It is the same for variables that match.
    pub(super) structure: &'static str,
    layout: &'static Layout,
}

impl RayData {
    pub const fn new(name: &'static str, structure: &'static str, layout: &'static Layout) -> Self {
        Self { name, structure, layout }
    }
}

/// The value of such a variable, on its way.
#[derive(Clone)]
pub(super) struct Packed {
    pub(super) variable: &'static RayData,
    /// The source file of the shader that has sent it.
    pub(super) file: &'static str,
    pub(super) bytes: Vec<u8>,
}

impl Packed {
    pub(super) fn new(value: &dyn Data, variable: &'static RayData, file: &'static str) -> Self {
        Self { variable, file, bytes: encode(value, variable.layout) }
    }

    pub(super) fn unpack<T: Data>(&self) -> T {
        let mut value = T::blank();
        unpack(&mut value, &self.bytes, self.variable);
        value
    }
}

fn unpack(value: &mut dyn Data, bytes: &[u8], variable: &RayData) {
    // What the bytes lack is zero. Whoever passes them has compared the structures.
    let _ = decode(value, bytes, variable.layout);
}

/// The inputs of one invocation. Each method is a built-in.
#[derive(Clone, Copy, Default)]
pub struct ShaderCall<'a> {
    pub(super) launch_id: [u32; 3],
    pub(super) launch_size: [u32; 3],
    pub(super) ray: Ray,
    pub(super) hit: Option<(&'a Scene, Hit)>,
    pub(super) hit_kind: u32,
    pub(super) payload: &'a [u8],
    pub(super) attributes: &'a [u8],
}

macro_rules! built_ins {
    ($($name:ident -> $ty:ty = |$call:ident| $value:expr;)+) => {$(
        pub fn $name(&self) -> $ty {
            let $call = self;
            $value
        }
    )+};
}

impl ShaderCall<'_> {
    built_ins! {
        launch_id -> UVec3 = |call| call.launch_id.into();
        launch_size -> UVec3 = |call| call.launch_size.into();
        world_ray_origin -> Vec3 = |call| call.ray.line.origin.into();
        world_ray_direction -> Vec3 = |call| call.ray.line.direction.into();
        ray_tmin -> f32 = |call| call.ray.tmin;
        ray_tmax -> f32 = |call| call.ray.tmax;
        incoming_ray_flags -> u32 = |call| call.ray.flags;
        cull_mask -> u32 = |call| call.ray.cull_mask.into();
        hit_kind -> u32 = |call| call.hit_kind;
        instance_id -> u32 = |call| call.of_hit(|_, hit| hit.part.instance);
        geometry_index -> u32 = |call| call.of_hit(|_, hit| hit.part.geometry);
        primitive_id -> u32 = |call| call.of_hit(|scene, hit| hit.primitive(scene));
        hit_triangle_vertex_positions -> [Vec3; 3] = |call| call.of_hit(|scene, hit| hit.vertices(scene));
        instance_custom_index -> u32 = |call| call.of_instance(|instance| instance.custom_index);
        object_to_world -> Mat4x3 = |call| call.of_instance(|instance| instance.object_to_world.to_matrix());
        world_to_object -> Mat4x3 = |call| call.of_instance(|instance| instance.world_to_object.to_matrix());
        object_ray_origin -> Vec3 = |call| call.object_line().origin.into();
        object_ray_direction -> Vec3 = |call| call.object_line().direction.into();
    }

    pub fn read_payload(&self, value: &mut dyn Data, variable: &RayData) {
        unpack(value, self.payload, variable);
    }

    pub fn read_attributes(&self, value: &mut dyn Data, variable: &RayData) {
        unpack(value, self.attributes, variable);
    }

    /// A module may declare a built-in that its stage lacks, as long as it doesn't use it.
    fn of_hit<T: Default>(&self, read: impl FnOnce(&Scene, Hit) -> T) -> T {
        self.hit.map_or_else(T::default, |(scene, hit)| read(scene, hit))
    }

    fn of_instance<T: Default>(&self, read: impl FnOnce(&Instance) -> T) -> T {
        self.of_hit(|scene, hit| read(scene.instance(hit.part)))
    }

    fn object_line(&self) -> Line {
        self.of_instance(|instance| instance.object_line(self.ray.line))
    }
}

/// The outputs of one invocation.
pub struct Answer<'a> {
    pub(super) payload: &'a mut Vec<u8>,
    pub is_ignored: bool,
    pub is_terminated: bool,
}

impl Answer<'_> {
    pub fn write_payload(&mut self, value: &dyn Data, variable: &RayData) {
        value.encode(self.payload, 0, variable.layout);
    }
}
