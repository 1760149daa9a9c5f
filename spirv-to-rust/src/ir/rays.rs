//! The variables and built-ins of the ray stages.

use super::{BuiltIn, Expr, Global, Id, Scalar, Type};
use std::collections::BTreeMap;

/// What a global is to a ray-tracing pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RayRole {
    /// A payload or callable data that the shader passes on. It is private.
    Outgoing,
    /// The input with the payload or the callable data that the shader is given. Code uses its `OutputOf`.
    Incoming,
    /// An input that an intersection shader writes.
    Attributes,
    /// The output that has the last value of an `Incoming`, or the `Attributes` of the last hit that was accepted.
    OutputOf(Id<Global>),
    Record,
    /// An output that the module lacks.
    Decision(Decision),
}

/// What an any-hit or an intersection shader has decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    IsIgnored,
    IsTerminated,
    IsReported,
    HitT,
    HitKind,
}

impl Decision {
    pub const OF_ANY_HIT: [Decision; 2] = [Decision::IsIgnored, Decision::IsTerminated];
    pub const OF_INTERSECTION: [Decision; 3] = [Decision::IsReported, Decision::HitT, Decision::HitKind];

    /// The name of its field, its type, and what it says.
    pub fn properties(self) -> (&'static str, Type, &'static str) {
        match self {
            Decision::IsIgnored => ("is_ignored", Type::BOOL, "whether the shader has ignored the hit"),
            Decision::IsTerminated => ("is_terminated", Type::BOOL, "whether the shader has terminated the ray"),
            Decision::IsReported => ("is_reported", Type::BOOL, "whether the shader has reported a hit within the ray"),
            Decision::HitT => ("hit_t", Type::F32, "the t of the closest such hit"),
            Decision::HitKind => ("hit_kind", Type::U32, "the kind of the closest such hit"),
        }
    }
}

/// What is particular to the interface of a ray stage. A pipeline exchanges only what the entry point uses.
#[derive(Clone, Debug, Default)]
pub struct RayInterface {
    /// Those of built-in inputs. They aren't the globals' own, since stages with other defaults may share a global.
    pub defaults: BTreeMap<Id<Global>, Expr>,
    /// An `Incoming`, and its `OutputOf`.
    pub payload: Option<(Id<Global>, Id<Global>)>,
    /// Those that an any-hit or a closest-hit shader reads.
    pub attributes: Option<Id<Global>>,
}

/// The method of the runtime's `ShaderCall` that gives a built-in, and the type of its result. That of the vertex
/// positions is an array of three of these.
pub fn ray_built_in(built_in: BuiltIn) -> Option<(&'static str, Type)> {
    let (vec3, uvec3) = (Type::Vector(Scalar::F32, 3), Type::Vector(Scalar::U32, 3));
    Some(match built_in {
        BuiltIn::LaunchIdKHR => ("launch_id", uvec3),
        BuiltIn::LaunchSizeKHR => ("launch_size", uvec3),
        BuiltIn::WorldRayOriginKHR => ("world_ray_origin", vec3),
        BuiltIn::WorldRayDirectionKHR => ("world_ray_direction", vec3),
        BuiltIn::ObjectRayOriginKHR => ("object_ray_origin", vec3),
        BuiltIn::ObjectRayDirectionKHR => ("object_ray_direction", vec3),
        BuiltIn::RayTminKHR => ("ray_tmin", Type::F32),
        BuiltIn::RayTmaxKHR | BuiltIn::HitTNV => ("ray_tmax", Type::F32),
        BuiltIn::IncomingRayFlagsKHR => ("incoming_ray_flags", Type::U32),
        BuiltIn::CullMaskKHR => ("cull_mask", Type::U32),
        BuiltIn::HitKindKHR => ("hit_kind", Type::U32),
        BuiltIn::InstanceId => ("instance_id", Type::U32),
        BuiltIn::InstanceCustomIndexKHR => ("instance_custom_index", Type::U32),
        BuiltIn::RayGeometryIndexKHR => ("geometry_index", Type::U32),
        BuiltIn::PrimitiveId => ("primitive_id", Type::U32),
        BuiltIn::ObjectToWorldKHR => ("object_to_world", Type::AFFINE),
        BuiltIn::WorldToObjectKHR => ("world_to_object", Type::AFFINE),
        BuiltIn::HitTriangleVertexPositionsKHR => ("hit_triangle_vertex_positions", vec3),
        _ => return None,
    })
}
