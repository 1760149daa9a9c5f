//! Vulkan, "Stencil Test".

use crate::image::CompareOp;

/// What becomes of a stencil value: a `VkStencilOp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StencilOp {
    /// It stays.
    Keep,
    /// It becomes 0.
    Zero,
    /// It becomes the reference.
    Replace,
    /// It goes up, to 255 at most.
    IncrementAndClamp,
    /// It goes down, to 0 at least.
    DecrementAndClamp,
    /// Its bits are inverted.
    Invert,
    /// It goes up, and from 255 to 0.
    IncrementAndWrap,
    /// It goes down, and from 0 to 255.
    DecrementAndWrap,
}

/// A stencil test and what follows from it: a `VkStencilOpState`.
///
/// ```
/// use shader_runtime::CompareOp;
/// use shader_runtime::draw::{Stencil, StencilOp};
///
/// let mark = Stencil::new(CompareOp::Always, 1).pass(StencilOp::Replace);
/// let where_marked = Stencil::new(CompareOp::Equal, 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Stencil {
    compare: CompareOp,
    pub(super) reference: u8,
    compare_mask: u8,
    write_mask: u8,
    pass: StencilOp,
    fail: StencilOp,
    depth_fail: StencilOp,
}

impl Stencil {
    /// A fragment passes if `reference` compares so with the stored value. That stays as it is.
    pub const fn new(compare: CompareOp, reference: u8) -> Self {
        let keep = StencilOp::Keep;
        Self { compare, reference, compare_mask: !0, write_mask: !0, pass: keep, fail: keep, depth_fail: keep }
    }

    /// What a fragment does that passes this test and the depth test.
    pub const fn pass(self, pass: StencilOp) -> Self {
        Self { pass, ..self }
    }

    /// What one does that fails this test.
    pub const fn fail(self, fail: StencilOp) -> Self {
        Self { fail, ..self }
    }

    /// What one does that passes this test, but fails the depth test.
    pub const fn depth_fail(self, depth_fail: StencilOp) -> Self {
        Self { depth_fail, ..self }
    }

    /// The bits that are compared.
    pub const fn compare_mask(self, compare_mask: u8) -> Self {
        Self { compare_mask, ..self }
    }

    /// The bits that may change.
    pub const fn write_mask(self, write_mask: u8) -> Self {
        Self { write_mask, ..self }
    }

    /// Whether the fragment passes this test, and the value that it leaves.
    pub(super) fn test(&self, reference: u8, stored: u8, passes_depth: bool) -> (bool, u8) {
        let passes = self.compare.holds((reference & self.compare_mask).into(), (stored & self.compare_mask).into());
        let op = match (passes, passes_depth) {
            (true, true) => self.pass,
            (true, false) => self.depth_fail,
            (false, _) => self.fail,
        };
        let new = match op {
            StencilOp::Keep => stored,
            StencilOp::Zero => 0,
            StencilOp::Replace => reference,
            StencilOp::IncrementAndClamp => stored.saturating_add(1),
            StencilOp::DecrementAndClamp => stored.saturating_sub(1),
            StencilOp::Invert => !stored,
            StencilOp::IncrementAndWrap => stored.wrapping_add(1),
            StencilOp::DecrementAndWrap => stored.wrapping_sub(1),
        };
        (passes, stored & !self.write_mask | new & self.write_mask)
    }
}
