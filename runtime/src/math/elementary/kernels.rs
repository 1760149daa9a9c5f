//! The `f32` transcendentals, as polynomials without fused operations.
//!
//! This file is compiled twice, for scalars and for SIMD lanes, each time against its parent's `real`
//! module. Generics would do the same, but a debug build would make a call of each operator.
//!
//! `sub_exact_product` is `x - y * factor` where the product is exact, so lanes can fuse it and get the
//! same bits. A branch on `any` only skips work: no lane's result depends on its neighbours.
//!
//! The coefficients are minimax fits for relative error, listed from the lowest power up.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, LOG2_E, PI};
use std::f64::consts as wide_consts;

use super::real::*;
use crate::math::elementary::reduce_huge;
use crate::math::functions::{abs, equal, less_than, less_than_equal, max, min, select, sqrt, trunc};
use crate::math::traits::{Float, Number};

/// Adding this rounds to an integer, and leaves that integer in the low bits.
const ROUND: f32 = 12_582_912.0;
const ROUND_WIDE: f64 = 6_755_399_441_055_744.0;
const SIGN: i32 = i32::MIN;
/// ln 2, as a part that any exponent multiplies exactly, and the rest.
const LN_2_PARTS: [f32; 2] = [0.693_145_75, 1.428_606_8e-6];

macro_rules! horner {
    ($x:ident; $last:expr) => { $last };
    ($x:ident; $first:expr, $($rest:expr),+) => { $x * horner!($x; $($rest),+) + $first };
}

/// sin `a`, or with `SHIFTED` cos `a`, for `a` ≥ 0.
#[inline(always)]
fn sine<const SHIFTED: bool>(a: Real) -> Real {
    // Cody and Waite's reduction: π is split in three, and the first two parts are so short that their
    // products with `n` are exact.
    // Adding -0 and subtracting 0 change nothing, and are quicker in a debug build than a choice is.
    let rounded = a * FRAC_1_PI + const { if SHIFTED { 0.5 } else { -0.0 } } + ROUND;
    let n = rounded - ROUND - const { if SHIFTED { 0.5 } else { 0.0 } };
    let r = sub_exact_product(sub_exact_product(a, n, 3.141_601_6), n, -8.908_799e-6) - n * -1.112_886_3e-10;
    let mut r = from_bits(to_bits(r) ^ (to_bits(rounded) << 31));
    if any_above(a, 400.0) {
        r = out_of_line(
            #[inline(always)]
            move || select(less_than(real(400.0), a), reduce_large(a, if SHIFTED { 0.5 } else { 0.0 }), r),
        );
    }
    let z = r * r;
    r + r * z * horner!(z; -0.166_666_6, 0.008_333_069, -0.000_198_097_71, 2.606_067_7e-6)
}

/// The angle within ±π/2 that has the sine of `a` + `phase`·π.
#[inline(always)]
fn reduce_large(a: Real, phase: f64) -> Real {
    let wide = widen(a);
    let n = wide * wide_consts::FRAC_1_PI + phase + ROUND_WIDE - ROUND_WIDE;
    let turns = n - phase;
    let r = wide - turns * 3.141_592_681_407_928_5 - turns * -2.781_813_522_833_423_3e-8;
    let odd = n * 0.5 - (n * 0.5 + ROUND_WIDE - ROUND_WIDE);
    let r = narrow(r * (odd * odd * -8.0 + 1.0));
    let huge = less_than(real(67_108_864.0), a);
    if any(huge) { select(huge, map_scalar(a, |a| reduce_huge(a, phase)), r) } else { r }
}

#[inline(always)]
pub fn sin(x: Real) -> Real {
    from_bits(to_bits(sine::<false>(abs(x))) ^ (to_bits(x) & SIGN))
}

#[inline(always)]
pub fn cos(x: Real) -> Real {
    sine::<true>(abs(x))
}

#[inline(always)]
pub fn tan(x: Real) -> Real {
    sin(x) / cos(x)
}

/// Returns whether `a` is above ½. If so the angle is asin √((1 - `a`) / 2), and otherwise it is asin `a`.
#[inline(always)]
fn arcsine(a: Real) -> (Truth, Real) {
    let steep = less_than(real(0.5), a);
    let z = select(steep, (real(1.0) - a) * 0.5, a * a);
    let s = select(steep, sqrt(z), a);
    (steep, s + s * z * horner!(z; 0.166_667_54, 0.074_952_52, 0.045_476_04, 0.024_152_093, 0.042_211_797))
}

#[inline(always)]
pub fn asin(x: Real) -> Real {
    let (steep, angle) = arcsine(abs(x));
    Float::copysign(select(steep, real(FRAC_PI_2) - angle * 2.0, angle), x)
}

#[inline(always)]
pub fn acos(x: Real) -> Real {
    let (steep, angle) = arcsine(abs(x));
    let near_end = select(less_than(x, real(0.0)), real(PI) - angle * 2.0, angle * 2.0);
    select(steep, near_end, real(FRAC_PI_2) - Float::copysign(angle, x))
}

#[inline(always)]
pub fn atan(x: Real) -> Real {
    atan2(x, real(1.0))
}

#[inline(always)]
pub fn atan2(y: Real, x: Real) -> Real {
    let (run, rise) = (abs(x), abs(y));
    let steep = less_than(run, rise);
    let q = select(steep, run, rise) / select(steep, rise, run);
    // Two zeros or two infinities have no quotient.
    let q = select(equal(run, rise), select(equal(run, real(0.0)), real(0.0), real(1.0)), q);
    let z = q * q;
    let tail = horner!(z; -0.333_331_53, 0.199_937_69, -0.142_110_24, 0.106_658_93,
        -0.075_519_934, 0.043_209_426, -0.016_366_52, 0.002_920_359_8);
    let angle = q + q * z * tail;
    let angle = select(steep, real(FRAC_PI_2) - angle, angle);
    let leftward = less_than(Float::copysign(real(1.0), x), real(0.0));
    Float::copysign(select(leftward, real(PI) - angle, angle), y)
}

/// `x`·2ⁿ, where `rounded` is n + [`ROUND`]. It multiplies twice, so that the result can be infinite or
/// subnormal.
#[inline(always)]
fn scale(x: Real, rounded: Real) -> Real {
    let biased = Number::sub(to_bits(rounded), to_bits(real(ROUND - 254.0)));
    let half = biased >> 1;
    x * from_bits(half << 23) * from_bits(Number::sub(biased, half) << 23)
}

#[inline(always)]
pub fn exp2(x: Real) -> Real {
    // `min` and `max` return their second operand for a NaN, so this order keeps one.
    let x = max(real(-160.0), min(real(130.0), x));
    let rounded = x + ROUND;
    let f = x - (rounded - ROUND);
    let tail =
        horner!(f; std::f32::consts::LN_2, 0.240_226_48, 0.055_503_6, 0.009_618_506, 0.001_339_080_6, 0.000_153_264_61);
    scale(f * tail + 1.0, rounded)
}

#[inline(always)]
pub fn exp(x: Real) -> Real {
    let x = max(real(-110.0), min(real(90.0), x));
    let rounded = x * LOG2_E + ROUND;
    let n = rounded - ROUND;
    let f = sub_exact_product(x, n, LN_2_PARTS[0]) - n * LN_2_PARTS[1];
    let tail = horner!(f; 0.499_999_94, 0.166_665_21, 0.041_668_262, 0.008_368_673, 0.001_382_099_6);
    scale(f * f * tail + f + 1.0, rounded)
}

#[inline(always)]
fn split_normal(x: Real) -> (Real, Real) {
    let exponent = Number::sub(to_bits(x), to_bits(real(std::f32::consts::FRAC_1_SQRT_2))) >> 23;
    (from_bits(Number::sub(to_bits(x), exponent << 23)), to_real(exponent))
}

/// m and e such that `x` = m·2ᵉ and √½ ≤ m < √2. If `x` isn't positive and finite, m is 1 and e is already
/// log `x`.
#[inline(always)]
fn split(x: Real) -> (Real, Real) {
    let (m, e) = split_normal(x);
    let unusual = !(less_than_equal(real(f32::MIN_POSITIVE), x) & less_than(x, real(f32::INFINITY)));
    if !any(unusual) {
        return (m, e);
    }
    out_of_line(
        #[inline(always)]
        move || {
            let (small_m, small_e) = split_normal(x * 16_777_216.0);
            let subnormal = less_than(real(0.0), x) & less_than(x, real(1.0));
            let limit = select(less_than(x, real(0.0)), real(f32::NAN), x);
            let limit = select(equal(x, real(0.0)), real(f32::NEG_INFINITY), limit);
            (
                select(unusual, select(subnormal, small_m, real(1.0)), m),
                select(unusual, select(subnormal, small_e - 24.0, limit), e),
            )
        },
    )
}

/// ln `m` near 1, from the series of 2 atanh((m - 1) / (m + 1)).
#[inline(always)]
fn log_near_one(m: Real) -> Real {
    let f = m - 1.0;
    let s = f / (m + 1.0);
    let z = s * s;
    f - s * (f - z * horner!(z; 0.666_667_76, 0.399_775_83, 0.298_708_05))
}

#[inline(always)]
pub fn log(x: Real) -> Real {
    let (m, e) = split(x);
    e * LN_2_PARTS[0] + (log_near_one(m) + e * LN_2_PARTS[1])
}

#[inline(always)]
pub fn log2(x: Real) -> Real {
    let (m, e) = split(x);
    log_near_one(m) * LOG2_E + e
}

/// log₂ `x`, accurate to 37 bits.
#[inline(always)]
fn log2_wide(x: Real) -> Wide {
    let (m, e) = split(x);
    let m = widen(m);
    let s = (m - 1.0) / (m + 1.0);
    let z = s * s;
    s * horner!(z; 2.885_390_081_79, 0.961_796_673_181_5, 0.577_083_607_553_5, 0.411_671_600_952_2, 0.340_748_038_597_1)
        + widen(e)
}

/// 2 to the power `x`, accurate to 34 bits. `x` is clamped to ±200.
#[inline(always)]
fn exp2_wide(x: Wide) -> Wide {
    const ROUND_AND_BIAS: f64 = ROUND_WIDE + 1023.0;
    let x = max(wide(-200.0), min(wide(200.0), x));
    let rounded = x + ROUND_AND_BIAS;
    let f = x - (rounded - ROUND_AND_BIAS);
    let tail = horner!(f; 0.693_147_180_704_5, 0.240_226_510_665_6, 0.055_504_103_659_93, 0.009_618_038_132_562,
        0.001_333_393_505_561, 0.000_154_667_561_334_4, 1.519_615_609_618e-5);
    (f * tail + 1.0) * low_bits_to_exponent(rounded)
}

/// Most exponents in shaders are small whole numbers, for which multiplying is much quicker.
#[inline(always)]
pub fn pow(x: Real, y: Real) -> Real {
    let is_small = is_integer_1_to_8(y);
    if !any(is_small) {
        any_power(x, y)
    } else if !any(!is_small) {
        integer_power(x, y)
    } else {
        select(is_small, integer_power(x, select(is_small, y, real(1.0))), any_power(x, y))
    }
}

/// Where GLSL leaves the result undefined, it is that of C's `pow`. Drivers turn `pow(x, 2.0)` into
/// `x * x`, so shaders rely on a negative `x` working.
#[inline(always)]
fn any_power(x: Real, y: Real) -> Real {
    power_from_logarithm(x, y, logarithm_of_power(x, y))
}

#[inline(always)]
pub fn logarithm_of_power(x: Real, y: Real) -> Wide {
    widen(y) * log2_wide(abs(x))
}

#[inline(always)]
pub fn power_from_logarithm(x: Real, y: Real, logarithm: Wide) -> Real {
    let size = narrow(exp2_wide(logarithm));
    if !any(!(less_than(real(0.0), x) & equal(size, size))) {
        return size;
    }
    let size = select(equal(y, real(0.0)) | equal(abs(x), real(1.0)), real(1.0), size);
    let whole = equal(trunc(y), y);
    let odd = whole & !equal(trunc(y * 0.5), y * 0.5);
    let signed = select(odd, Float::copysign(size, x), size);
    select(less_than(x, real(0.0)) & !whole, real(f32::NAN), signed)
}

/// Completes an odd function with slope 1 at the origin, given its `value` at |`x`|. For a tiny `x`
/// cancellation spoils that value, and the result is `x` itself.
#[inline(always)]
fn odd_function(x: Real, value: Wide) -> Real {
    select(less_than(abs(x), real(1.0 / 4096.0)), x, Float::copysign(narrow(value), x))
}

#[inline(always)]
pub fn sinh(x: Real) -> Real {
    let e = exp2_wide(widen(abs(x)) * wide_consts::LOG2_E);
    odd_function(x, e * 0.5 - wide(0.5) / e)
}

#[inline(always)]
pub fn cosh(x: Real) -> Real {
    let e = exp2_wide(widen(abs(x)) * wide_consts::LOG2_E);
    narrow(e * 0.5 + wide(0.5) / e)
}

#[inline(always)]
pub fn tanh(x: Real) -> Real {
    let e = exp2_wide(widen(abs(x)) * (2.0 * wide_consts::LOG2_E));
    odd_function(x, (e - 1.0) / (e + 1.0))
}

/// ln `x`: the logarithm of the nearest `f32`, plus a first-order correction. `x` is halved so that this
/// `f32` is finite.
#[inline(always)]
fn log_of_wide(x: Wide) -> Wide {
    let near = narrow(x * 0.5);
    // `min` drops the NaN of ∞ / ∞.
    let correction = min(x * 0.5 / widen(near) - 1.0, wide(1.0));
    (log2_wide(near) + 1.0) * wide_consts::LN_2 + correction
}

#[inline(always)]
pub fn asinh(x: Real) -> Real {
    let a = widen(abs(x));
    odd_function(x, log_of_wide(a + sqrt(a * a + 1.0)))
}

#[inline(always)]
pub fn acosh(x: Real) -> Real {
    let a = widen(x);
    select(less_than(x, real(1.0)), real(f32::NAN), narrow(log_of_wide(a + sqrt(a * a - 1.0))))
}

#[inline(always)]
pub fn atanh(x: Real) -> Real {
    let a = widen(abs(x));
    odd_function(x, log_of_wide((a + 1.0) / (wide(1.0) - a)) * 0.5)
}
