//! The types of built-in inputs, and the values that they have unless a test or a run sets them.

use crate::ir::{BuiltIn, EntryPoint, Expr, Global, Scalar, Space, Stage, Type, Types};

const VEC3: Type = Type::Vector(Scalar::F32, 3);
/// Barycentric coordinates add up to 1.
const FIRST_CORNER: [f32; 3] = [1.0, 0.0, 0.0];

/// What the execution modes of a tessellation stage say about its patches.
#[derive(Clone, Copy, Default)]
pub struct Patch {
    /// The vertices that the control shader gives.
    pub vertices: Option<u32>,
    /// The corners of the domain: 2 for isolines, 3 for triangles and 4 for quads.
    pub corners: Option<u32>,
}

fn floats(values: &[f32], ty: Type) -> Expr {
    Expr::join(values.iter().map(|value| Expr::literal(Scalar::F32, value.to_bits().into())).collect(), ty)
}

/// The type that the runtime has for a built-in input, if its scheduler sets that input.
pub fn scheduled_type(built_in: BuiltIn) -> Option<Type> {
    let input = Global { built_in: Some(built_in), ..Global::new(Space::Input, Type::Void) };
    match built_in {
        BuiltIn::FragCoord => Some(Type::Vector(Scalar::F32, 4)),
        _ => input.scheduler_id().map(|(_, components)| Type::of(Scalar::U32, components)),
    }
}

/// The default of a built-in input for which zero would be impossible or surprising.
pub fn usual_input(global: &Global, types: &Types) -> Option<Expr> {
    let ty = global.ty;
    match (global.built_in.filter(|_| global.space == Space::Input)?, ty) {
        (BuiltIn::FragCoord, _) => Some(floats(&[0.5, 0.5, 0.0, 1.0], ty)),
        (BuiltIn::SamplePosition, Type::Vector(Scalar::F32, 2)) => Some(floats(&[0.5, 0.5], ty)),
        (BuiltIn::FrontFacing | BuiltIn::FullyCoveredEXT, Type::BOOL) => Some(Expr::bool(true)),
        (BuiltIn::SampleMask, Type::Array(_)) => match types.elements(ty)? {
            (word @ (Type::I32 | Type::U32), Some(1)) => Some(Expr::join(vec![Expr::number(word, 1)], ty)),
            _ => None,
        },
        (BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR, VEC3) => Some(floats(&FIRST_CORNER, ty)),
        // A patch with a level of zero is dropped before it is evaluated.
        (BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner, _) => match types.elements(ty)? {
            (Type::F32, Some(length @ ..=4)) => Some(floats(&[1.0; 4][..length as usize], ty)),
            _ => None,
        },
        (
            BuiltIn::SampleMask
            | BuiltIn::FragSizeEXT
            | BuiltIn::FragInvocationCountEXT
            | BuiltIn::PatchVertices
            | BuiltIn::LaunchSizeKHR
            | BuiltIn::SMCountNV
            | BuiltIn::WarpsPerSMNV
            | BuiltIn::CoreCountARM,
            _,
        ) if ty.is_integer() => {
            let (scalar, count) = ty.shape()?;
            Some(Expr::join(vec![Expr::literal(scalar, 1); count.into()], ty))
        }
        _ => None,
    }
}

/// The default of a built-in input that depends on the entry point's execution modes.
pub fn input_of_entry_point(global: &Global, entry: &EntryPoint, patch: Patch) -> Option<Expr> {
    match (global.built_in.filter(|_| global.space == Space::Input)?, global.ty) {
        (BuiltIn::WorkgroupSize, ty @ Type::Vector(scalar @ (Scalar::I32 | Scalar::U32), 3)) => {
            Some(Expr::join(entry.local_size.map(|size| Expr::literal(scalar, size.into())).into(), ty))
        }
        // The pipeline decides, and most patches keep their number of vertices.
        (BuiltIn::PatchVertices, Type::Scalar(scalar @ (Scalar::I32 | Scalar::U32))) => {
            Some(Expr::literal(scalar, patch.vertices.or(patch.corners)?.max(1).into()))
        }
        (BuiltIn::TessCoord, VEC3) if patch.corners == Some(3) => Some(floats(&FIRST_CORNER, VEC3)),
        (BuiltIn::FragCoord, ty) if entry.pixel_center_integer => Some(floats(&[0.0, 0.0, 0.0, 1.0], ty)),
        _ => None,
    }
}

/// The default of a built-in input of a ray stage.
pub fn input_of_ray_stage(global: &Global, stage: Stage) -> Option<Expr> {
    match (global.built_in.filter(|_| global.space == Space::Input)?, global.ty) {
        (BuiltIn::ObjectToWorldKHR | BuiltIn::WorldToObjectKHR, Type::AFFINE) => {
            let columns = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];
            Some(Expr::join(columns.map(|column| floats(&column, VEC3)).into(), Type::AFFINE))
        }
        (BuiltIn::CullMaskKHR, Type::Scalar(scalar)) => Some(Expr::literal(scalar, 0xff)),
        // A triangle's front.
        (BuiltIn::HitKindKHR, Type::Scalar(scalar)) => Some(Expr::literal(scalar, 0xfe)),
        (BuiltIn::RayTmaxKHR, Type::F32) if stage == Stage::Intersection => Some(floats(&[f32::INFINITY], Type::F32)),
        _ => None,
    }
}
