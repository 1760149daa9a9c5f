//! Operations on ray queries, and those that call other shaders of a ray-tracing pipeline.

use crate::ir::{Global, Id, Location, Scalar, Type};
use RayKind::*;

/// The query that an operation changes is a place, whose root is written as if it were passed by reference.
#[derive(Clone, Debug, PartialEq)]
pub struct RayOp {
    pub action: RayAction,
    /// Which intersection it reads: the committed one, or else the candidate.
    pub is_committed: bool,
    /// What a fault calls the acceleration structure, or without one the query.
    pub name: Box<str>,
    /// The payload, callable data or hit attributes that it hands to other shaders. It is no operand, since
    /// handing over what was never written is no use of it.
    pub data: Option<Id<Global>>,
    pub at: Location,
}

const U32: Type = Type::U32;
const F32: Type = Type::F32;
const VEC3: Type = Type::Vector(Scalar::F32, 3);
const STRUCTURE: Type = Type::AccelerationStructure;
const QUERY: Type = Type::RayQuery;

operations! {
    /// The operands are in SPIR-V's order.
    pub enum RayAction: Properties {
        Initialize => row("initialize", ChangesQuery, &[QUERY, STRUCTURE, U32, U32, VEC3, F32, VEC3, F32], Type::Void),
        Proceed => row("proceed", ChangesQuery, &[QUERY], Type::BOOL),
        Terminate => row("terminate", ChangesQuery, &[QUERY], Type::Void),
        ConfirmIntersection => row("confirm_intersection", ChangesQuery, &[QUERY], Type::Void),
        GenerateIntersection => row("generate_intersection", ChangesQuery, &[QUERY, F32], Type::Void),
        Tmin => row("tmin", ReadsQuery, &[QUERY], F32),
        Flags => row("flags", ReadsQuery, &[QUERY], U32),
        WorldRayOrigin => row("world_ray_origin", ReadsQuery, &[QUERY], VEC3),
        WorldRayDirection => row("world_ray_direction", ReadsQuery, &[QUERY], VEC3),
        CandidateAabbOpaque => row("candidate_aabb_opaque", ReadsQuery, &[QUERY], Type::BOOL),
        IntersectionType => getter("intersection_type", U32),
        T => getter("t", F32),
        InstanceCustomIndex => getter("instance_custom_index", U32),
        InstanceId => getter("instance_id", U32),
        InstanceHitGroup => getter("instance_hit_group", U32),
        GeometryIndex => getter("geometry_index", U32),
        PrimitiveIndex => getter("primitive_index", U32),
        ObjectRayOrigin => getter("object_ray_origin", VEC3),
        ObjectRayDirection => getter("object_ray_direction", VEC3),
        ObjectToWorld => getter("object_to_world", Type::AFFINE),
        WorldToObject => getter("world_to_object", Type::AFFINE),
        Barycentrics => getter("barycentrics", Type::Vector(Scalar::F32, 2)),
        FrontFace => getter("front_face", Type::BOOL),
        /// Gives an array of three `vec3`s.
        TriangleVertexPositions => Properties { result: None, ..getter("triangle_vertex_positions", VEC3) },
        StructureAt => row("acceleration_structure_at", LooksUp, &[Type::U64], STRUCTURE),
        /// Gives the new value of its data, as does the next.
        TraceRay => shader_call("trace_ray", &[STRUCTURE, U32, U32, U32, U32, U32, VEC3, F32, VEC3, F32], None),
        ExecuteCallable => shader_call("execute_callable", &[U32], None),
        /// Offers a hit whose `t` is within the ray, and gives whether it is accepted.
        ReportIntersection => shader_call("report_intersection", &[F32, U32], Some(Type::BOOL)),
        /// Whether that hit has ended the search.
        HasEnded => row("ray_has_ended", AsksPipeline, &[], Type::BOOL),
    }
}

pub struct Properties {
    pub name: &'static str,
    pub kind: RayKind,
    pub operands: &'static [Type],
    /// `None` where the operation's comment says it.
    pub result: Option<Type>,
}

const fn row(name: &'static str, kind: RayKind, operands: &'static [Type], result: Type) -> Properties {
    Properties { name, kind, operands, result: Some(result) }
}

const fn getter(name: &'static str, result: Type) -> Properties {
    row(name, ReadsIntersection, &[QUERY], result)
}

const fn shader_call(name: &'static str, operands: &'static [Type], result: Option<Type>) -> Properties {
    Properties { name, kind: CallsShaders, operands, result }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RayKind {
    ChangesQuery,
    ReadsQuery,
    /// Reads the intersection that `RayOp::is_committed` picks.
    ReadsIntersection,
    LooksUp,
    CallsShaders,
    AsksPipeline,
}

impl RayOp {
    pub fn kind(&self) -> RayKind {
        self.action.properties().kind
    }
}
