//! The primitive operations on scalars, with one defined result wherever SPIR-V leaves it open.

use half::f16;

use super::convert::{Scalar, f16_from_f64};
use super::traits::{Bitwise, Compare, Float, Integer, Number};
use crate::direct::{f16_from_f32, f16_to_f32};

/// Defines `#[inline(always)]` functions from one expression each, so that a debug build inlines them too.
macro_rules! inline_fns {
    ($($visibility:vis fn $name:ident $arguments:tt -> $result:ty = $body:expr;)+) => {
        $(#[inline(always)] $visibility fn $name $arguments -> $result { $body })+
    };
}
pub(crate) use inline_fns;

macro_rules! compare {
    ($($scalar:ty)+) => {$(
        impl Compare for $scalar {
            type Bool = bool;

            inline_fns! {
                fn equal(self, other: Self) -> bool = self == other;
                fn select(condition: bool, if_true: Self, if_false: Self) -> Self =
                    if condition { if_true } else { if_false };
            }
        }
    )+};
}
pub(super) use compare;

compare!(bool i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64);

macro_rules! bitwise {
    ($($scalar:ty)+) => {$(
        impl Bitwise for $scalar {
            inline_fns! {
                fn and(self, other: Self) -> Self = self & other;
                fn or(self, other: Self) -> Self = self | other;
                fn xor(self, other: Self) -> Self = self ^ other;
                fn not(self) -> Self = !self;
            }
        }
    )+};
}

bitwise!(bool i8 i16 i32 i64 u8 u16 u32 u64);

/// The part of [`Number`] that integers and floats spell alike.
macro_rules! ordered {
    () => {
        type Scalar = Self;

        inline_fns! {
            fn splat(scalar: Self) -> Self = scalar;
            fn dot(self, other: Self) -> Self = Number::mul(self, other);
            fn less_than(self, other: Self) -> bool = self < other;
            fn less_than_equal(self, other: Self) -> bool = self <= other;
            // std's `min` and `max` would choose between 0 and -0 differently in debug and release builds.
            fn min(self, other: Self) -> Self = if self < other { self } else { other };
            fn max(self, other: Self) -> Self = if self > other { self } else { other };
        }
    };
}

macro_rules! integer {
    ($($scalar:ty: $wide:ty),+) => {$(
        #[allow(unused_comparisons, reason = "unsigned types share the signed types' code")]
        impl Number for $scalar {
            ordered!();

            inline_fns! {
                fn add(self, other: Self) -> Self = self.wrapping_add(other);
                fn sub(self, other: Self) -> Self = self.wrapping_sub(other);
                fn mul(self, other: Self) -> Self = self.wrapping_mul(other);
                fn div(self, other: Self) -> Self = if other == 0 { !0 } else { self.wrapping_div(other) };
                fn rem(self, other: Self) -> Self = if other == 0 { self } else { self.wrapping_rem(other) };
                fn neg(self) -> Self = self.wrapping_neg();
                fn abs(self) -> Self = if self < 0 { self.wrapping_neg() } else { self };
                fn sign(self) -> Self = if self < 0 { !0 } else { (self != 0) as Self };
            }

            #[inline]
            fn modulo(self, other: Self) -> Self {
                let rest = Number::rem(self, other);
                if rest != 0 && (rest < 0) != (other < 0) { rest.wrapping_add(other) } else { rest }
            }
        }

        impl Integer for $scalar {
            inline_fns! {
                fn shl(self, count: Self) -> Self = self.wrapping_shl(count as u32);
                fn shr(self, count: Self) -> Self = self.wrapping_shr(count as u32);
                fn mul_high(self, other: Self) -> Self = ((self as $wide * other as $wide) >> Self::BITS) as Self;
                fn saturating_add(self, other: Self) -> Self = <$scalar>::saturating_add(self, other);
            }
        }
    )+};
}

integer!(i8: i16, i16: i32, i32: i64, i64: i128, u8: u16, u16: u32, u32: u64, u64: u128);

/// The methods of [`Number`] that scalar floats and lanes of floats share. The remainders use the formulas
/// of Vulkan's "Precision of Individual Operations".
macro_rules! derived_for_floats {
    () => {
        inline_fns! {
            fn rem(self, other: Self) -> Self = self - other * Float::trunc(self / other);
            fn modulo(self, other: Self) -> Self = self - other * Float::floor(self / other);
            fn sign(self) -> Self = Self::select(
                Self::constant(0.0).less_than(Number::abs(self)),
                Float::copysign(Self::constant(1.0), self),
                self,
            );
        }
    };
}
#[cfg(feature = "lanes")]
pub(crate) use derived_for_floats;

/// `$widen` gives the type that does the arithmetic, and `$narrow` rounds its result.
macro_rules! float_number {
    ($($scalar:ty $(: $widen:ident, $narrow:ident)?;)+) => {$(
        impl Number for $scalar {
            ordered!();
            derived_for_floats!();

            inline_fns! {
                fn add(self, other: Self) -> Self = $($narrow)?($($widen)?(self) + $($widen)?(other));
                fn sub(self, other: Self) -> Self = $($narrow)?($($widen)?(self) - $($widen)?(other));
                fn mul(self, other: Self) -> Self = $($narrow)?($($widen)?(self) * $($widen)?(other));
                fn div(self, other: Self) -> Self = $($narrow)?($($widen)?(self) / $($widen)?(other));
                fn neg(self) -> Self = -self;
                fn abs(self) -> Self = Self::from_raw(self.to_raw() & !(1 << (<Self as Scalar>::BITS - 1)));
            }
        }
    )+};
}

float_number!(f16: f16_to_f32, f16_from_f32; f32; f64;);

/// Implements [`Float`]. `$work` is the type that does the rounding functions, and holds every
/// value of `$scalar`.
macro_rules! float {
    ($scalar:ty, $work:ty, $narrow:expr, $from_f64:expr, $fma:expr, $sqrt:expr) => {
        impl Float for $scalar {
            type Exponent = i32;

            inline_fns! {
                fn constant(value: f64) -> Self = $from_f64(value);
                fn select_all(condition: bool, if_true: Self, if_false: Self) -> Self =
                    Self::select(condition, if_true, if_false);
                fn length(self) -> Self = Number::abs(self);
                fn fma(self, factor: Self, addend: Self) -> Self = $fma(self, factor, addend);
                fn ldexp(self, exponent: i32) -> Self = $from_f64(ldexp(self.into(), exponent));
                fn frexp_exponent(self) -> i32 = frexp(self.into()).1;
                fn frexp_significand(self) -> Self = $from_f64(frexp(self.into()).0);
                fn copysign(self, sign: Self) -> Self = <$scalar>::copysign(self, sign);
                fn floor(self) -> Self = $narrow(<$work>::floor(self.into()));
                fn ceil(self) -> Self = $narrow(<$work>::ceil(self.into()));
                fn trunc(self) -> Self = $narrow(<$work>::trunc(self.into()));
                fn round_even(self) -> Self = $narrow(<$work>::round_ties_even(self.into()));
                fn sqrt(self) -> Self = $sqrt(self);
            }
        }
    };
}

float!(f16, f32, f16::from_f32, f16_from_f64, f16_fma, |x: f16| f16::from_f32(x.to_f32().sqrt()));
cfg_select! {
    // `mul_add` calls the C library's `fma`, and MinGW's doesn't round once.
    all(windows, target_env = "gnu") => {
        float!(f32, f32, same, f32_from_f64, libm::fmaf, crate::direct::sqrt);
        float!(f64, f64, same, same, libm::fma, f64::sqrt);
    }
    _ => {
        float!(f32, f32, same, f32_from_f64, f32::mul_add, crate::direct::sqrt);
        float!(f64, f64, same, same, f64::mul_add, f64::sqrt);
    }
}

#[inline(always)]
fn same<T>(value: T) -> T {
    value
}

#[inline(always)]
fn f32_from_f64(value: f64) -> f32 {
    value as f32
}

/// It rounds as if once: in `f64` the product is exact, and so is any sum that lies near a tie between two
/// `f16`s.
fn f16_fma(a: f16, b: f16, c: f16) -> f16 {
    f16_from_f64(a.to_f64() * b.to_f64() + c.to_f64())
}

/// `exponent` must be that of a normal number.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// A significand in ±[0.5, 1) and its exponent; zeros, infinities and NaN come back with 0.
fn frexp(x: f64) -> (f64, i32) {
    const EXPONENT: u64 = 0x7ff << 52;
    if x == 0.0 || !x.is_finite() {
        return (x, 0);
    }
    let lift = if x.is_normal() { 0 } else { 64 };
    let bits = (x * power_of_two(lift)).to_bits();
    let exponent = ((bits & EXPONENT) >> 52) as i32 - 1022 - lift;
    (f64::from_bits(bits & !EXPONENT | 1022 << 52), exponent)
}

/// The power is applied in two halves, since the whole may not fit an `f64`. Only the second can round.
fn ldexp(x: f64, exponent: i32) -> f64 {
    let (significand, own) = frexp(x);
    let total = own.saturating_add(exponent).clamp(-1100, 1100);
    significand * power_of_two(total / 2) * power_of_two(total - total / 2)
}
