//! Arithmetic under the execution modes `DenormFlushToZero` and `RoundingModeRTZ`.
//!
//! Rounding toward zero twice gives what rounding once does. So every width computes in `f64`, and then drops the
//! bits that it lacks.

use half::f16;

use super::convert::{Components, FromNumber, Scalar};
use super::traits::Float;

/// One of IEEE 754's formats.
pub trait Binary: Scalar + FromNumber + Into<f64> {
    /// The bits of the significand, with the implicit one.
    const PRECISION: i32;
    const LEAST_NORMAL: f64;
    const LARGEST: f64;
}

macro_rules! binary {
    ($($float:ty: $least_normal:expr, $largest:expr;)+) => {$(
        impl Binary for $float {
            const PRECISION: i32 = Self::MANTISSA_DIGITS as i32;
            const LEAST_NORMAL: f64 = $least_normal;
            const LARGEST: f64 = $largest;
        }
    )+};
}

binary! {
    f16: f16::MIN_POSITIVE.to_f64_const(), f16::MAX.to_f64_const();
    f32: f32::MIN_POSITIVE as f64, f32::MAX as f64;
    f64: f64::MIN_POSITIVE, f64::MAX;
}

/// `x`, with a zero of the same sign for each subnormal.
#[inline]
pub fn flush_to_zero<T: Components<Scalar: Binary>>(x: T) -> T {
    T::from_fn(|i| match x.component(i).into() {
        wide if f64::abs(wide) < T::Scalar::LEAST_NORMAL => T::Scalar::from_double(wide * 0.0),
        _ => x.component(i),
    })
}

pub fn add_toward_zero<T: Components<Scalar: Binary>>(x: T, y: T) -> T {
    each(|i| fma(x.component(i).into(), 1.0, y.component(i).into()))
}

pub fn mul_toward_zero<T: Components<Scalar: Binary>>(x: T, y: T) -> T {
    each(|i| fma(x.component(i).into(), y.component(i).into(), -0.0))
}

pub fn fma_toward_zero<T: Components<Scalar: Binary>>(x: T, y: T, z: T) -> T {
    each(|i| fma(x.component(i).into(), y.component(i).into(), z.component(i).into()))
}

pub fn ldexp_toward_zero<T: Components<Scalar: Binary>>(x: T, exponent: impl Components<Scalar = i32>) -> T {
    each(|i| match x.component(i).into() {
        wide if wide == 0.0 || !f64::is_finite(wide) => wide,
        wide => {
            let exact = Exact::of(wide);
            Exact { exponent: exact.exponent + exponent.component(i).clamp(-4000, 4000), ..exact }.truncated::<f64>()
        }
    })
}

/// The `f16` next to each component toward zero, in the component's own type.
pub fn truncate_to_f16<T: Components<Scalar: Binary>>(x: T) -> T {
    each(|i| truncated::<f16>(x.component(i).into()))
}

/// The same for `f32`.
pub fn truncate_to_f32<T: Components<Scalar: Binary>>(x: T) -> T {
    each(|i| truncated::<f32>(x.component(i).into()))
}

fn each<T: Components<Scalar: Binary>>(wide: impl Fn(usize) -> f64) -> T {
    T::from_fn(|i| T::Scalar::from_double(truncated::<T::Scalar>(wide(i))))
}

fn truncated<F: Binary>(value: f64) -> f64 {
    if value == 0.0 || !value.is_finite() { value } else { Exact::of(value).truncated::<F>() }
}

/// `a * b + c`, rounded once toward zero.
fn fma(a: f64, b: f64, c: f64) -> f64 {
    if a == 0.0 || b == 0.0 || !(a.is_finite() && b.is_finite()) {
        return a * b + c;
    } else if !c.is_finite() {
        return c;
    }
    let (a, b) = (Exact::of(a), Exact::of(b));
    let product =
        Exact { sign: a.sign * b.sign, significand: a.significand * b.significand, exponent: a.exponent + b.exponent };
    if c == 0.0 { product } else { product.plus(Exact::of(c)) }.truncated::<f64>()
}

/// `sign * significand * 2^exponent`.
#[derive(Clone, Copy)]
struct Exact {
    sign: f64,
    significand: u128,
    exponent: i32,
}

impl Exact {
    /// `value` must be finite and not zero.
    fn of(value: f64) -> Self {
        let exponent = value.frexp_exponent() - f64::PRECISION;
        Self { sign: value.signum(), significand: value.abs().ldexp(-exponent) as u128, exponent }
    }

    /// With its highest bit at 125. That leaves room for a carry above, and twenty zeros below a product.
    fn normalized(self) -> Self {
        let shift = self.significand.leading_zeros() - 2;
        Self { significand: self.significand << shift, exponent: self.exponent - shift as i32, ..self }
    }

    /// The sum, whose lowest bit stands for all the bits that don't fit. It truncates as the exact sum does.
    fn plus(self, other: Self) -> Self {
        let mut terms = [self.normalized(), other.normalized()];
        terms.sort_by_key(|term| (term.exponent, term.significand));
        let [small, large] = terms;
        let distance = large.exponent.abs_diff(small.exponent).min(127);
        let aligned = small.significand >> distance | u128::from(small.significand.trailing_zeros() < distance);
        match small.sign == large.sign {
            true => Self { significand: large.significand + aligned, ..large },
            false if large.significand == aligned => Self { sign: 1.0, significand: 0, exponent: 0 },
            false => Self { significand: large.significand - aligned, ..large },
        }
    }

    fn truncated<F: Binary>(self) -> f64 {
        let end = self.exponent + (u128::BITS - self.significand.leading_zeros()) as i32;
        let last_place = (end.max(F::LEAST_NORMAL.frexp_exponent()) - F::PRECISION).max(self.exponent);
        let kept = self.significand.unbounded_shr(last_place.abs_diff(self.exponent));
        (kept as f64).ldexp(last_place).min(F::LARGEST).copysign(self.sign)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tiny_term_decides_the_last_bit() {
        let (tiny, below_one) = (f64::from_bits(1), 1.0_f64.next_down());
        assert_eq!([add_toward_zero(1.0, tiny), add_toward_zero(1.0, -tiny)], [1.0, below_one]);
        assert_eq!(fma_toward_zero(tiny, -tiny, 1.0), below_one);
        assert_eq!(fma_toward_zero(below_one, below_one, -1.0), -(f64::EPSILON.next_down()));
        assert_eq!(add_toward_zero(-1.0_f32, 1e-30), -(1.0_f32.next_down()));
    }

    #[test]
    fn results_stay_finite_and_keep_their_sign() {
        assert_eq!([mul_toward_zero(1e300, -1e300), ldexp_toward_zero(0.5, i32::MAX)], [f64::MIN, f64::MAX]);
        assert_eq!([truncate_to_f16(1e9_f32), truncate_to_f16(f32::INFINITY)], [65504.0, f32::INFINITY]);
        assert_eq!(fma_toward_zero(f64::MAX, 2.0, f64::NEG_INFINITY), f64::NEG_INFINITY);
        let zeros = [mul_toward_zero(-1e-300, 1e-300), add_toward_zero(-2.0, 2.0), add_toward_zero(-0.0, -0.0_f64)];
        assert_eq!(zeros.map(f64::to_bits), [1 << 63, 0, 1 << 63]);
        assert_eq!(ldexp_toward_zero(1.75, -1074), f64::from_bits(1));
    }

    /// The products of `f32`s are exact in `f64`, and so show which neighbour is right.
    #[test]
    fn products_are_the_neighbour_toward_zero() {
        let values = (1..300_u32).map(|seed| f32::from_bits(seed.wrapping_mul(0x9e37_79b9))).filter(|x| x.is_finite());
        for (x, y) in values.clone().flat_map(|x| values.clone().map(move |y| (x, y))) {
            let (exact, result) = ((f64::from(x) * f64::from(y)).abs(), mul_toward_zero(x, y).abs());
            assert!(f64::from(result) <= exact && exact < f64::from(result.next_up()), "{x:e} * {y:e}");
        }
    }
}
