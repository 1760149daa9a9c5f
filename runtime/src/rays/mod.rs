//! Scenes for ray queries, and ray-tracing pipelines. It needs the feature `ray-tracing`, and the shaders need
//! the macro option `enable(ray_tracing)`.
//!
//! ```
//! use shader_runtime::math::*;
//! use shader_runtime::rays::{AccelerationStructure, Geometry, Instance};
//!
//! let corners = [vec3(0.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0)];
//! let scene = AccelerationStructure::new([
//!     Instance::new([Geometry::triangles(&corners, &[0, 1, 2])]),
//!     Instance::new([Geometry::boxes(&[[Vec3::splat(-1.0), Vec3::splat(1.0)]])]).custom_index(7).hit_group(1),
//! ]);
//! // shader.scene = scene;
//! ```

mod calls;
mod entry;
#[doc(hidden)]
mod exchange;
mod flight;
mod launch;
mod pipeline;
mod shaders;

pub use pipeline::{HitGroup, Pipeline};
pub use shaders::{
    AnyHitShader, CallableShader, ClosestHitShader, IntersectionShader, MissShader, RayGenerationShader,
};

pub use crate::acceleration::geometry::Geometry;
pub use crate::acceleration::instance::Instance;
pub use crate::acceleration::query::RayQuery;
pub use crate::acceleration::structure::AccelerationStructure;

/// What generated code calls.
pub(crate) mod support {
    pub use super::calls::{execute_callable, ray_has_ended, report_intersection, trace_ray};
    pub use super::entry::Entry;
    pub use super::exchange::{Answer, RayData, ShaderCall};
    pub use super::shaders::{BoundShader, RayProgram};
    pub use super::{
        AnyHitShader, CallableShader, ClosestHitShader, IntersectionShader, MissShader, RayGenerationShader,
    };
    pub use crate::{__call_shaders as call_shaders, __ray_shader as ray_shader};
}
