//! Operations on what lies outside an invocation: memory, images, other invocations, the pipeline.
//!
//! Variants that generated code spells out (`Atomic::Add`) have the runtime's names.

use super::{Expr, Global, Id, Location, Op, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryOp {
    Load,
    /// Takes the value.
    Store,
    /// Takes the value (which `Atomic::Load` ignores), and gives the old one.
    Atomic(Atomic),
    /// Takes the expected value and the new one, and gives the old one.
    CompareExchange,
    /// How many whole elements lie between the path and the end of the memory, as a `u32`.
    ArrayLength {
        stride: u32,
    },
    /// The path's position as a `u64`, unchecked. Writes through a `read_only` one fault.
    Address {
        read_only: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Load,
    Exchange,
    Add,
    Sub,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// What the shader declares of an image, for the check against what is bound.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImageUse {
    pub name: String,
    /// The variable that the image is, or is in, unless it is a parameter.
    pub variable: Option<Id<Global>>,
    pub binding: Option<(u32, u32)>,
    pub shape: ImageShape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageShape {
    pub dim: ImageDim,
    pub arrayed: bool,
    pub multisampled: bool,
    /// `f32`, or a 32- or 64-bit integer.
    pub texel: Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageDim {
    D1,
    D2,
    D3,
    Cube,
    Rect,
    Buffer,
    Subpass,
}

impl ImageDim {
    pub fn name(self) -> &'static str {
        match self {
            ImageDim::D1 => "1D",
            ImageDim::D2 => "2D",
            ImageDim::D3 => "3D",
            ImageDim::Cube => "cube",
            ImageDim::Rect => "rectangle",
            ImageDim::Buffer => "texel buffer",
            ImageDim::Subpass => "subpass input",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImageOp {
    pub image: Id<ImageUse>,
    /// The runtime's names for the operands: `with`, `at`, `texel`, `lod`, `level`, `bias`, `grad`
    /// (which takes two), `min_lod`, `compare`, `offset`, `offsets`, `sample_index`, `component`.
    /// Floats are `f32` and integers `i32`.
    pub operands: Vec<&'static str>,
    pub action: ImageAction,
    pub at: Location,
}

impl ImageOp {
    /// How many expressions an entry of `operands` takes.
    pub fn arity(operand: &str) -> usize {
        if operand == "grad" { 2 } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageAction {
    /// `sample`, `gather`, `fetch` or `read`: gives four components of the texel type.
    Texel(&'static str),
    /// `size`, `levels`, `samples`, `query_lod`, or `sample_residency` and its like.
    Query(&'static str),
    /// Takes four components.
    Write,
    Atomic(Atomic),
    CompareExchange,
}

/// An operation that waits for other invocations: the runtime's function `name`.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupOp {
    pub name: &'static str,
    pub fold: Option<Fold>,
    pub step: Step,
}

impl GroupOp {
    /// Waits for nobody, but notes a call or an iteration in the invocation's position.
    pub const PROGRESS: &'static str = "progress";
    pub const BARRIER: &'static str = "barrier";
    pub const SUBGROUP_BARRIER: &'static str = "subgroup_barrier";

    /// The operation `name` as an expression. `passes::reconverge` gives it its place.
    pub fn call(name: &'static str, fold: Option<Fold>, args: Vec<Expr>, ty: Type, at: Location) -> Expr {
        Expr::new(Op::Group(GroupOp { name, fold, step: Step { depth: 0, order: 0, at } }), args, ty)
    }

    /// Whether it needs the other invocations of a quad.
    pub fn is_on_quad(&self) -> bool {
        ["dpd", "fwidth", "quad_"].iter().any(|family| self.name.starts_with(family))
    }
}

/// A group operation's place in structured order. `passes::reconverge` sets `depth` and `order`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub depth: u32,
    /// Unique in the module, from 1.
    pub order: u32,
    pub at: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// Reads or changes the invocation's standing in the pipeline. None of them leaves the function:
/// `passes::terminate` adds the returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageOp {
    /// Discards the pixel, and ends its invocation.
    Discard,
    /// Discards the pixel. It goes on as a helper if it has a quad, and else ends: see `passes::kill`.
    Kill,
    Demote,
    IsHelper,
    /// Whether `Kill` has made it a helper.
    IsKilled,
    /// Whether `Discard`, `Kill` or `EmitMeshTasks` has ended the invocation.
    IsTerminated,
    /// `[stream]`; takes a copy of the outputs.
    EmitVertex,
    /// `[stream]`
    EndPrimitive,
    /// `[vertices, primitives]`
    SetMeshOutputs,
    /// `[x, y, z]`
    EmitMeshTasks,
}
