//! Trigonometric, hyperbolic and exponential functions.

use half::f16;

use super::traits::{Float, componentwise};
use super::vector::for_each_vector;
use super::{Vector2, Vector3, Vector4};

pub(super) mod functions;
mod kernels;

/// The types and primitives that [`kernels`] uses, for scalars.
mod real {
    pub type Real = f32;
    pub type Wide = f64;
    pub type Truth = bool;

    #[inline(always)]
    pub fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    crate::math::scalar::inline_fns! {
        pub fn real(x: f32) -> Real = x;
        pub fn wide(x: f64) -> Wide = x;
        pub fn widen(x: Real) -> Wide = x as f64;
        pub fn narrow(x: Wide) -> Real = x as f32;
        pub fn to_real(x: i32) -> Real = x as f32;
        pub fn to_bits(x: Real) -> i32 = crate::direct::bits_of(x) as i32;
        pub fn from_bits(x: i32) -> Real = crate::direct::float_of(x as u32);
        pub fn low_bits_to_exponent(x: Wide) -> Wide = f64::from_bits(x.to_bits() << 52);
        pub fn sub_exact_product(x: Real, y: Real, factor: f32) -> Real = x - y * factor;
        pub fn any(truth: Truth) -> bool = truth;
        pub fn any_above(x: Real, limit: f32) -> bool = x > limit;
        pub fn map_scalar(x: Real, f: impl Fn(f32) -> f32) -> Real = f(x);
        pub fn is_integer_1_to_8(y: Real) -> Truth = y > 0.0 && y <= 8.0 && y as u8 as f32 == y;
    }

    /// The product of 1 to 8 factors `x`, rounded to `f32` at the end. It is short enough to be inlined.
    #[cfg(not(debug_assertions))]
    #[inline(always)]
    pub fn integer_power(x: Real, count: Real) -> Real {
        (1..count as u8).fold(x as f64, |product, _| product * x as f64) as f32
    }

    /// The same without a loop, which in a debug build would go through memory.
    #[cfg(debug_assertions)]
    #[inline(always)]
    pub fn integer_power(x: Real, count: Real) -> Real {
        let x = x as f64;
        match count as u8 {
            1 => x as f32,
            2 => (x * x) as f32,
            3 => (x * x * x) as f32,
            4 => (x * x * x * x) as f32,
            5 => (x * x * x * x * x) as f32,
            6 => (x * x * x * x * x * x) as f32,
            7 => (x * x * x * x * x * x * x) as f32,
            _ => (x * x * x * x * x * x * x * x) as f32,
        }
    }
}

/// The angle within ±π/2 that has the sine of `a` + `phase`·π, where `phase` is 0 or ½ and `a` ≥ 2²⁶. It is
/// Payne and Hanek's reduction: it skips the leading bits of 1/π, whose products with `a` are whole turns.
#[cold]
pub(crate) fn reduce_huge(a: f32, phase: f64) -> f32 {
    const FRAC_1_PI: [u32; 8] =
        [0x517c_c1b7, 0x2722_0a94, 0xfe13_abe8, 0xfa9a_6ee0, 0x6db1_4acc, 0x9e21_c820, 0xff28_b1d5, 0xef5d_e2b0];
    if !(67_108_864.0..f32::INFINITY).contains(&a) {
        return f32::NAN;
    }
    let significand = u64::from(a.to_bits() & 0x7f_ffff | 0x80_0000);
    let first_bit = (a.to_bits() >> 23) as usize - 151;
    let product = |word: usize| {
        let at = first_bit / 32 + word;
        let pair = u64::from(FRAC_1_PI[at]) << 32 | u64::from(FRAC_1_PI[at + 1]);
        significand * (pair << (first_bit % 32) >> 32)
    };
    // Half turns, with 63 bits after the point.
    let turns = (product(0) << 32).wrapping_add(product(1)).wrapping_add(product(2) >> 32);
    let turns = turns.wrapping_add(if phase == 0.0 { 0 } else { 1 << 62 });
    let angle = (turns << 1) as i64 as f64 * (std::f64::consts::PI / 18_446_744_073_709_551_616.0);
    let odd = turns.wrapping_add(1 << 62) >> 63 == 1;
    (if odd { -angle } else { angle }) as f32
}

/// Calls `$map_scalar!` with the functions of one argument and of two, each with its name in std.
macro_rules! for_elementary_functions {
    ($map_scalar:ident $($arguments:tt)*) => {
        $map_scalar!($($arguments)*
            [sin sin, cos cos, tan tan, asin asin, acos acos, atan atan, sinh sinh, cosh cosh,
             tanh tanh, asinh asinh, acosh acosh, atanh atanh, exp exp, exp2 exp2, log ln, log2 log2]
            [atan2 atan2, pow powf]);
    };
}
#[cfg(feature = "lanes")]
pub(crate) use for_elementary_functions;

macro_rules! scalars {
    ([$($unary:ident $std_unary:ident),+] [$($binary:ident $std_binary:ident),+]) => {
        /// Floats of any width, for the transcendental functions.
        pub trait Elementary: Float {
            $(fn $unary(self) -> Self;)+
            $(fn $binary(self, other: Self) -> Self;)+
        }

        impl Elementary for f32 {
            $(#[inline] fn $unary(self) -> Self { kernels::$unary(self) })+
            $(#[inline] fn $binary(self, other: Self) -> Self { kernels::$binary(self, other) })+
        }

        impl Elementary for f16 {
            $(#[inline] fn $unary(self) -> Self { f16::from_f32(Elementary::$unary(self.to_f32())) })+
            $(#[inline] fn $binary(self, other: Self) -> Self {
                f16::from_f32(Elementary::$binary(self.to_f32(), other.to_f32()))
            })+
        }

        // GLSL.std.450 has these for 16 and 32 bits only, so std's will do for `f64`, though their bits
        // vary by platform.
        impl Elementary for f64 {
            $(#[inline] fn $unary(self) -> Self { f64::$std_unary(self) })+
            $(#[inline] fn $binary(self, other: Self) -> Self { f64::$std_binary(self, other) })+
        }
    };
}

for_elementary_functions!(scalars);

macro_rules! vector {
    ($vector:ident $length:literal $fields:tt) => {
        for_elementary_functions!(vector $vector $fields);
    };
    ($vector:ident $fields:tt [$($unary:ident $_unary:ident),+] [$($binary:ident $_binary:ident),+]) => {
        impl<T: Elementary<Scalar = T>> Elementary for $vector<T> {
            componentwise!(Elementary $vector $fields $($unary() -> Self;)+ $($binary(Self) -> Self;)+);
        }
    };
}

for_each_vector!(vector);
