//! The built-in functions that work component by component.

use half::f16;

use super::traits::{Bitwise, Compare, Float, Integer, Number};
use super::{Vector2, Vector3, Vector4};

/// Functions that are a primitive operation under its public name.
macro_rules! primitives {
    ($bound:ident: $($(#[$doc:meta])+ $name:ident($($argument:ident),+);)+) => {$(
        $(#[$doc])+
        #[inline(always)]
        pub fn $name<T: $bound>($($argument: T),+) -> T {
            $bound::$name($($argument),+)
        }
    )+};
}
pub(super) use primitives;

primitives! { Number:
    /// `x / y`. An integer divided by zero has all bits set, and `MIN / -1` is `MIN`.
    div(x, y);
    /// The remainder with the sign of `x`. For integers, `rem(x, 0)` is `x`.
    rem(x, y);
    /// The remainder with the sign of `y`: GLSL's `mod`. For integers, `modulo(x, 0)` is `x`.
    modulo(x, y);
    /// `x` if `x < y`, or else `y`: so also `y` if either is NaN.
    min(x, y);
    /// `x` if `x > y`, or else `y`: so also `y` if either is NaN.
    max(x, y);
    /// The magnitude. The least integer is its own.
    abs(x);
    /// -1, 0 or 1. A float's zero keeps its sign, and NaN stays NaN.
    sign(x);
}

primitives! { Integer:
    /// `x << count`, with `count` taken modulo the width.
    shl(x, count);
    /// `x >> count`, with `count` taken modulo the width. A signed type keeps its sign.
    shr(x, count);
    /// The upper half of the double-width product.
    mul_high(x, y);
    /// The sum, clamped to the type's range.
    saturating_add(x, y);
}

primitives! { Float:
    /// The greatest whole number that is not above `x`.
    floor(x);
    /// The least whole number that is not below `x`.
    ceil(x);
    /// The whole part.
    trunc(x);
    /// The nearest whole number, and the even one of two.
    round_even(x);
    /// The square root, correctly rounded; NaN below zero.
    sqrt(x);
    /// `a * b + c`, rounded once.
    fma(a, b, c);
    /// The significand of `frexp`, in ±[0.5, 1). Zeros, infinities and NaN are their own.
    frexp_significand(x);
}

/// `x == y` for each component.
#[inline(always)]
pub fn equal<T: Compare>(x: T, y: T) -> T::Bool {
    x.equal(y)
}

/// `x != y` for each component: true if either is NaN.
#[inline(always)]
pub fn not_equal<T: Compare>(x: T, y: T) -> T::Bool {
    x.equal(y).not()
}

/// `x < y` for each component.
#[inline(always)]
pub fn less_than<T: Number>(x: T, y: T) -> T::Bool {
    x.less_than(y)
}

/// `x <= y` for each component.
#[inline(always)]
pub fn less_than_equal<T: Number>(x: T, y: T) -> T::Bool {
    x.less_than_equal(y)
}

/// `x > y` for each component.
#[inline(always)]
pub fn greater_than<T: Number>(x: T, y: T) -> T::Bool {
    y.less_than(x)
}

/// `x >= y` for each component.
#[inline(always)]
pub fn greater_than_equal<T: Number>(x: T, y: T) -> T::Bool {
    y.less_than_equal(x)
}

/// Each component from `if_true` or `if_false`, as `condition` says.
#[inline(always)]
pub fn select<T: Compare>(condition: T::Bool, if_true: T, if_false: T) -> T {
    T::select(condition, if_true, if_false)
}

mod sealed {
    /// A vector of truth values.
    pub trait Truths {
        type Truth;
        fn any(self) -> Self::Truth;
        fn all(self) -> Self::Truth;
    }
}
use sealed::Truths;

macro_rules! truths {
    ($vector:ident $length:literal { $first:ident $($rest:ident)+ }) => {
        impl<T: Bitwise> Truths for $vector<T> {
            type Truth = T;

            super::scalar::inline_fns! {
                fn any(self) -> T = (self.$first)$(.or(self.$rest))+;
                fn all(self) -> T = (self.$first)$(.and(self.$rest))+;
            }
        }
    };
}

super::vector::for_each_vector!(truths);

/// Whether some component is true.
#[inline(always)]
pub fn any<T: Truths>(truths: T) -> T::Truth {
    truths.any()
}

/// Whether every component is true.
#[inline(always)]
pub fn all<T: Truths>(truths: T) -> T::Truth {
    truths.all()
}

/// Whether each component is NaN.
#[inline(always)]
pub fn is_nan<T: Float>(x: T) -> T::Bool {
    not_equal(x, x)
}

/// Whether each component is infinite.
#[inline(always)]
pub fn is_inf<T: Float>(x: T) -> T::Bool {
    x.abs().equal(T::constant(f64::INFINITY))
}

/// `min(max(x, low), high)`: so NaN becomes `low`, and `high` wins over a greater `low`.
#[inline(always)]
pub fn clamp<T: Number>(x: T, low: T, high: T) -> T {
    x.max(low).min(high)
}

/// The lesser, ignoring a NaN. -0 is less than 0.
#[inline(always)]
pub fn nmin<T: Float>(x: T, y: T) -> T {
    let negative = T::constant(1.0).copysign(x).less_than(T::constant(0.0));
    select(is_nan(y).or(x.equal(y).and(negative)), x, x.min(y))
}

/// The greater, ignoring a NaN. 0 is greater than -0.
#[inline(always)]
pub fn nmax<T: Float>(x: T, y: T) -> T {
    nmin(x.neg(), y.neg()).neg()
}

/// [`clamp`], ignoring a NaN.
#[inline(always)]
pub fn nclamp<T: Float>(x: T, low: T, high: T) -> T {
    nmin(nmax(x, low), high)
}

/// The nearest whole number. GLSL leaves ties open; like GPUs, this picks the even one.
#[inline(always)]
pub fn round<T: Float>(x: T) -> T {
    x.round_even()
}

/// `x - floor(x)`.
#[inline(always)]
pub fn fract<T: Float>(x: T) -> T {
    x.sub(x.floor())
}

/// The fraction that `modf` returns, with the sign of `x`. Its whole part is [`trunc`].
#[inline(always)]
pub fn modf_fract<T: Float>(x: T) -> T {
    select(is_inf(x), T::constant(0.0), x.sub(x.trunc())).copysign(x)
}

/// The exponent that goes with [`frexp_significand`]; 0 for zeros, infinities and NaN.
#[inline(always)]
pub fn frexp_exponent<T: Float>(x: T) -> T::Exponent {
    x.frexp_exponent()
}

/// `x` times 2 to the power `exponent`, rounded once.
#[inline(always)]
pub fn ldexp<T: Float>(x: T, exponent: T::Exponent) -> T {
    x.ldexp(exponent)
}

/// Degrees to radians.
#[inline(always)]
pub fn radians<T: Float>(degrees: T) -> T {
    degrees.mul(T::constant(std::f64::consts::PI / 180.0))
}

/// Radians to degrees.
#[inline(always)]
pub fn degrees<T: Float>(radians: T) -> T {
    radians.mul(T::constant(180.0 / std::f64::consts::PI))
}

/// `1 / sqrt(x)`.
#[inline(always)]
pub fn inverse_sqrt<T: Float>(x: T) -> T {
    T::constant(1.0).div(x.sqrt())
}

/// `x * (1 - t) + y * t`.
#[inline(always)]
pub fn mix<T: Float>(x: T, y: T, t: T) -> T {
    x.mul(T::constant(1.0).sub(t)).add(y.mul(t))
}

/// 0 if `x < edge`, or else 1.
#[inline(always)]
pub fn step<T: Float>(edge: T, x: T) -> T {
    select(x.less_than(edge), T::constant(0.0), T::constant(1.0))
}

/// Hermite interpolation from 0 at `edge0` to 1 at `edge1`, whichever is greater.
#[inline(always)]
pub fn smoothstep<T: Float>(edge0: T, edge1: T, x: T) -> T {
    let t = clamp(x.sub(edge0).div(edge1.sub(edge0)), T::constant(0.0), T::constant(1.0));
    t.mul(t).mul(T::constant(3.0).sub(T::constant(2.0).mul(t)))
}

/// The nearest value that an `f16` holds, with zero for the subnormal ones: `OpQuantizeToF16`.
#[inline(always)]
pub fn quantize_to_f16<T: Float>(x: T) -> T {
    // Veltkamp's splitting rounds 24 bits to 11, ties to even.
    let spread = x.mul(T::constant(8193.0));
    let rounded = spread.sub(spread.sub(x));
    let tiny = rounded.abs().less_than(T::constant(f16::MIN_POSITIVE.to_f64_const()));
    let huge = T::constant(65520.0).less_than_equal(x.abs());
    select(huge, T::constant(f64::INFINITY), select(tiny, T::constant(0.0), rounded)).copysign(x)
}
