//! What passes between a vertex or fragment shader and the fixed stages of a draw.

use super::{BuiltIn, Global, Id, Type};

/// A scalar or a vector within an input or an output. Matrices, arrays and blocks have one for each part.
#[derive(Clone, Debug)]
pub struct Port {
    /// The parts that lead to it from the variable, as `Op::Part` numbers them.
    pub path: Vec<u32>,
    pub ty: Type,
    pub role: PortRole,
    pub interpolation: Interpolation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortRole {
    /// `is_second_source` is `Index 1`, for dual-source blending.
    Located { location: u32, component: u32, is_second_source: bool },
    /// Each element of a built-in array has this role.
    BuiltIn(BuiltIn),
}

/// It counts only for a fragment shader's input. With one sample a pixel, `Centroid` and `Sample` change nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Smooth,
    NoPerspective,
    Flat,
    /// One element of a `PerVertexKHR` array: the value at that vertex of the primitive.
    OfVertex(u32),
}

/// What a draw must know of an entry point.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub inputs: Vec<(Id<Global>, Port)>,
    pub outputs: Vec<(Id<Global>, Port)>,
    /// Why it can't be drawn with. It has no ports then.
    pub refusal: Option<String>,
    /// Whether it writes memory or prints, so that a fragment must be shaded even if it is hidden.
    pub has_side_effects: bool,
    pub may_discard: bool,
}

impl Port {
    /// How many components of a location it takes, which is also how many words the runtime keeps for it.
    pub fn words(&self) -> u32 {
        self.ty.shape().map_or(0, |(scalar, count)| u32::from(count) * scalar.bytes().div_ceil(4))
    }
}

/// Each port of a list, after the number of its first word.
pub fn numbered_ports(ports: &[(Id<Global>, Port)]) -> impl Iterator<Item = (u32, Id<Global>, &Port)> {
    ports.iter().scan(0, |next, (id, port)| Some((std::mem::replace(next, *next + port.words()), *id, port)))
}
