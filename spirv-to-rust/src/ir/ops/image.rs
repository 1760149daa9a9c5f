//! Operations on images.

use super::{Access, Atomic};
use crate::ir::{Global, Id, Location, Scalar};
use OperandInLanes::*;

#[derive(Clone, Debug, PartialEq)]
pub struct ImageOp {
    pub image: Id<ImageUse>,
    /// What the expressions after the image stand for, in order. Floats are `f32` and integers `i32`.
    pub operands: Vec<ImageOperand>,
    pub action: ImageAction,
    pub at: Location,
}

operations! {
    pub enum ImageOperand: OperandProperties {
        Sampler => operand("with", 1, Uniform),
        /// The coordinates of a filtered access.
        Coordinates => operand("at", 1, Varying),
        /// The integer coordinates of one texel.
        Texel => operand("texel", 1, Varying),
        Lod => operand("lod", 1, Either),
        /// A mip level, as an integer.
        Level => operand("level", 1, Either),
        Bias => operand("bias", 1, Either),
        /// The derivatives of the coordinates in x and in y. What they give depends on the coordinates, in a cube.
        Gradients => operand("grad", 2, Varying),
        MinLod => operand("min_lod", 1, Either),
        DepthReference => operand("compare", 1, Either),
        Offset => operand("offset", 1, Uniform),
        /// An array of four offsets, for a gather.
        Offsets => operand("offsets", 1, Uniform),
        SampleIndex => operand("sample_index", 1, Uniform),
        /// The component that a gather takes.
        Component => operand("component", 1, Uniform),
        /// The mask, in lanes code. The operands before it are uniform, and those after it varying.
        ActiveLanes => operand("lanes", 1, Varying),
        /// Last in lanes code: a `u8` with a bit for each component of the result that is used.
        Wanted => operand("wanted", 1, Uniform),
    }
}

pub struct OperandProperties {
    pub name: &'static str,
    /// How many expressions it takes.
    pub arity: usize,
    pub lanes: OperandInLanes,
}

const fn operand(name: &'static str, arity: usize, lanes: OperandInLanes) -> OperandProperties {
    OperandProperties { name, arity, lanes }
}

/// How the runtime's lanes take an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandInLanes {
    /// If it varies, the whole operation goes lane by lane.
    Uniform,
    Varying,
    Either,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageAction {
    Sample,
    Gather,
    Fetch,
    Read,
    /// Takes four components.
    Write,
    /// Takes and gives what `MemoryOp::Atomic` does.
    Atomic(Atomic),
    CompareExchange,
    Size,
    Levels,
    Samples,
    QueryLod,
    /// The residency code of a sparse sample, and likewise the next two.
    SampleResidency,
    GatherResidency,
    FetchResidency,
}

pub struct ActionProperties {
    pub name: &'static str,
    /// `None` if it touches no texel that a shader can write.
    pub access: Option<Access>,
    /// Whether the result is four components of the image's texel type.
    pub gives_texel: bool,
    pub lanes: TexelsInLanes,
}

/// The images on which the runtime does an action for all lanes at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelsInLanes {
    Never,
    Floats,
    /// Floats, and integers of 32 bits.
    Words,
}

impl ImageAction {
    pub const fn properties(self) -> ActionProperties {
        use TexelsInLanes::*;
        let (name, access, gives_texel, lanes) = match self {
            ImageAction::Sample => ("sample", None, true, Floats),
            ImageAction::Gather => ("gather", None, true, Floats),
            ImageAction::Fetch => ("fetch", None, true, Words),
            ImageAction::Read => ("read", Some(Access::Read), true, Words),
            ImageAction::Write => ("write", Some(Access::Write), false, Words),
            ImageAction::Atomic(_) => ("atomic", Some(Access::Atomic), false, Never),
            ImageAction::CompareExchange => ("compare_exchange", Some(Access::Atomic), false, Never),
            ImageAction::Size => ("size", None, false, Never),
            ImageAction::Levels => ("levels", None, false, Never),
            ImageAction::Samples => ("samples", None, false, Never),
            ImageAction::QueryLod => ("query_lod", None, false, Never),
            ImageAction::SampleResidency => ("sample_residency", None, false, Never),
            ImageAction::GatherResidency => ("gather_residency", None, false, Never),
            ImageAction::FetchResidency => ("fetch_residency", None, false, Never),
        };
        ActionProperties { name, access, gives_texel, lanes }
    }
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
