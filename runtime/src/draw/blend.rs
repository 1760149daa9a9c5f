//! Vulkan, "Blending".

/// What a colour is multiplied by: a `VkBlendFactor`. The source is the fragment's output, `Src1` is its output
/// with `index = 1`, and the destination is what the target holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are Vulkan's, and say it all")]
pub enum BlendFactor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    DstColor,
    OneMinusDstColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SrcAlphaSaturate,
    Src1Color,
    OneMinusSrc1Color,
    Src1Alpha,
    OneMinusSrc1Alpha,
}

/// How the source and the destination are combined: a `VkBlendOp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlendOp {
    /// The sum of both, each times its factor.
    Add,
    /// The source less the destination, each times its factor.
    Subtract,
    /// The destination less the source, each times its factor.
    ReverseSubtract,
    /// The smaller. The factors don't count.
    Min,
    /// The larger. The factors don't count.
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Equation {
    source: BlendFactor,
    destination: BlendFactor,
    op: BlendOp,
}

/// How a fragment's output is combined with what its target holds.
///
/// ```
/// use shader_runtime::draw::{Blend, BlendFactor::*, BlendOp};
///
/// let over = Blend::new(SrcAlpha, OneMinusSrcAlpha, BlendOp::Add).with_alpha(One, OneMinusSrcAlpha, BlendOp::Add);
/// assert_eq!(over, Blend::alpha());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Blend {
    color: Equation,
    alpha: Equation,
}

/// The colours that factors are taken from.
pub(super) struct Operands {
    pub(super) source: [f32; 4],
    pub(super) second_source: [f32; 4],
    pub(super) destination: [f32; 4],
    pub(super) constant: [f32; 4],
}

impl Blend {
    /// One equation for colour and alpha.
    pub const fn new(source: BlendFactor, destination: BlendFactor, op: BlendOp) -> Self {
        let equation = Equation { source, destination, op };
        Self { color: equation, alpha: equation }
    }

    /// Gives alpha an equation of its own.
    pub const fn with_alpha(self, source: BlendFactor, destination: BlendFactor, op: BlendOp) -> Self {
        Self { alpha: Equation { source, destination, op }, ..self }
    }

    /// The source over the destination: its alpha and one minus that for colour, and one and one minus its alpha
    /// for alpha.
    pub const fn alpha() -> Self {
        let color = Equation { source: BlendFactor::SrcAlpha, ..Self::premultiplied().color };
        Self { color, ..Self::premultiplied() }
    }

    /// The source over the destination, where the source's colour is already multiplied by its alpha.
    pub const fn premultiplied() -> Self {
        Self::new(BlendFactor::One, BlendFactor::OneMinusSrcAlpha, BlendOp::Add)
    }

    /// The sum of both.
    pub const fn additive() -> Self {
        Self::new(BlendFactor::One, BlendFactor::One, BlendOp::Add)
    }

    /// What the factors of `component` read of the fragment's outputs: a component, and whether it is the second
    /// source's.
    pub(super) fn outputs_read(&self, component: usize) -> impl Iterator<Item = (usize, bool)> {
        use BlendFactor::*;
        let Equation { source, destination, op } = if component < 3 { self.color } else { self.alpha };
        [source, destination].into_iter().filter_map(move |factor| match factor {
            _ if matches!(op, BlendOp::Min | BlendOp::Max) => None,
            SrcAlpha | OneMinusSrcAlpha | SrcAlphaSaturate => Some((3, false)),
            Src1Color | OneMinusSrc1Color => Some((component, true)),
            Src1Alpha | OneMinusSrc1Alpha => Some((3, true)),
            _ => None,
        })
    }

    /// `clamp` keeps a factor within the range of the target.
    #[inline]
    pub(super) fn apply(&self, operands: &Operands, clamp: impl Fn(f32) -> f32) -> [f32; 4] {
        let component = |Equation { source, destination, op }, component: usize| {
            let (own, stored) = (operands.source[component], operands.destination[component]);
            let weighted = |value: f32, factor| value * clamp(operands.factor(factor, component));
            match op {
                BlendOp::Add => weighted(own, source) + weighted(stored, destination),
                BlendOp::Subtract => weighted(own, source) - weighted(stored, destination),
                BlendOp::ReverseSubtract => weighted(stored, destination) - weighted(own, source),
                BlendOp::Min => own.min(stored),
                BlendOp::Max => own.max(stored),
            }
        };
        [component(self.color, 0), component(self.color, 1), component(self.color, 2), component(self.alpha, 3)]
    }
}

impl Operands {
    #[inline(always)]
    fn factor(&self, factor: BlendFactor, component: usize) -> f32 {
        use BlendFactor::*;
        let Self { source, second_source, destination, constant } = self;
        match factor {
            Zero => 0.0,
            One => 1.0,
            SrcColor => source[component],
            OneMinusSrcColor => 1.0 - source[component],
            DstColor => destination[component],
            OneMinusDstColor => 1.0 - destination[component],
            SrcAlpha => source[3],
            OneMinusSrcAlpha => 1.0 - source[3],
            DstAlpha => destination[3],
            OneMinusDstAlpha => 1.0 - destination[3],
            ConstantColor => constant[component],
            OneMinusConstantColor => 1.0 - constant[component],
            ConstantAlpha => constant[3],
            OneMinusConstantAlpha => 1.0 - constant[3],
            SrcAlphaSaturate if component == 3 => 1.0,
            SrcAlphaSaturate => source[3].min(1.0 - destination[3]),
            Src1Color => second_source[component],
            OneMinusSrc1Color => 1.0 - second_source[component],
            Src1Alpha => second_source[3],
            OneMinusSrc1Alpha => 1.0 - second_source[3],
        }
    }
}
