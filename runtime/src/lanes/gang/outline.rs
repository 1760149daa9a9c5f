//! What generated code calls to keep a large shader quick to compile.

pub use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Sub};

use super::simd;

#[inline(always)]
pub(super) fn inlined_if<R>(condition: bool, body: impl FnOnce() -> R) -> R {
    if condition { body() } else { simd::outlined(body) }
}

/// Splits a basic block with a branch that is never taken. LLVM's time grows steeply with a block's length.
#[inline(always)]
pub fn seam() {
    assert!(std::hint::black_box(true));
}

macro_rules! apart {
    ($($name:ident($($operand:ident: $type:ident),+);)+) => {$(
        /// Calls `function` out of line, so that it is compiled once, however many uses it has.
        #[inline(never)]
        pub fn $name<$($type: Copy,)+ R>(function: impl FnOnce($($type),+) -> R, $($operand: &$type),+) -> R {
            simd::outlined(#[inline(always)] move || function($(*$operand),+))
        }
    )+};
}

apart! {
    apart1(a: A);
    apart2(a: A, b: B);
    apart3(a: A, b: B, c: C);
}
