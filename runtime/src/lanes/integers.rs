//! The primitive operations on lanes of integers and of truth values.

use super::simd::{self, Words, splat};
use super::value::{Lane, Lanes, Mask, Register, Varied};
use crate::bits::Bits;
use crate::math::convert::Scalar;
use crate::math::scalar::inline_fns;
use crate::math::traits::{Bitwise, Compare, Integer, Number};

/// Methods that apply the scalar's own to each lane.
macro_rules! lane_by_lane {
    ($trait:ident: $($method:ident($($other:ident: $type:ty)?) -> $result:ty;)+) => {
        $(lane_by_lane!(@one $trait $method $result $(, $type)?);)+
    };
    (@one $trait:ident $method:ident $result:ty) => {
        inline_fns! { fn $method(self) -> $result = self.map($trait::$method); }
    };
    (@one $trait:ident $method:ident $result:ty, $type:ty) => {
        inline_fns! { fn $method(self, other: $type) -> $result = self.zip(other, $trait::$method); }
    };
}
pub(super) use lane_by_lane;

/// Implements [`Compare`], given its `equal`.
macro_rules! compare {
    ($($scalar:ty),+: |$a:ident, $b:ident| $equal:expr) => {$(
        impl Compare for Lanes<$scalar> {
            type Bool = Mask;

            inline_fns! {
                fn equal(self, $b: Self) -> Mask = { let $a = self; $equal };
                fn select(condition: Mask, if_true: Self, if_false: Self) -> Self =
                    Lanes(Register::select(condition.0, if_true.0, if_false.0));
            }
        }
    )+};
}
pub(super) use compare;

/// The methods of [`Number`] that are the same for every type of one component.
macro_rules! scalar_number {
    () => {
        type Scalar = Self;

        inline_fns! {
            fn splat(scalar: Self) -> Self = scalar;
            fn dot(self, other: Self) -> Self = self * other;
        }
    };
}
pub(super) use scalar_number;

compare!(bool, i8, i16, i32, u8, u16, u32: |a, b| Lanes(simd::equal(a.0, b.0)));
compare!(i64, u64: |a, b| a.zip(b, Compare::equal));

macro_rules! bitwise {
    ($($scalar:ty: $ones:expr),+) => {$(
        impl Bitwise for Lanes<$scalar> {
            inline_fns! {
                fn and(self, other: Self) -> Self = Self(simd::and(self.0, other.0));
                fn or(self, other: Self) -> Self = Self(simd::or(self.0, other.0));
                fn xor(self, other: Self) -> Self = Self(simd::xor(self.0, other.0));
                fn not(self) -> Self = self.xor(Self::spread(&$ones));
            }
        }
    )+};
}

bitwise!(bool: true, i8: !0, i16: !0, i32: !0, u8: !0, u16: !0, u32: !0);

/// The quotient of unsigned lanes, where the divisor isn't zero. Dividing as doubles and truncating is
/// exact. Only a divisor of 1 can give a quotient too large for `i32`, so that case is handled separately.
#[inline(always)]
fn divide(a: Words, b: Words) -> Words {
    simd::outlined(
        #[inline(always)]
        move || {
            let [wide_a, wide_b]: [Lanes<f64>; 2] =
                [crate::math::convert(Lanes::<u32>(a)), crate::math::convert(Lanes::<u32>(b))];
            Words::select(simd::equal(b, splat(1)), a, simd::f64_to_i32((wide_a / wide_b).0))
        },
    )
}

/// `value`, negated where `sign` is all ones.
#[inline(always)]
fn with_sign(value: Words, sign: Words) -> Words {
    simd::sub(simd::xor(value, sign), sign)
}

impl<T: Lane<Register = Words>> Lanes<T> {
    /// All ones in the lanes that are below zero.
    #[inline(always)]
    fn negative(self) -> Words {
        if T::SIGNED { simd::shr_signed(self.0, splat(31)) } else { splat(0) }
    }

    #[inline(always)]
    fn magnitude(self) -> Words {
        with_sign(self.0, self.negative())
    }

    /// The quotient by a positive constant, by Granlund and Montgomery's multiplication.
    #[inline(always)]
    fn divide_by(self, divisor: u32) -> Self {
        let (x, bits) = (self.magnitude(), 32 - (divisor - 1).leading_zeros());
        let quotient = if divisor.is_power_of_two() {
            simd::shr(x, splat(bits))
        } else {
            let factor = (((1_u64 << bits) - u64::from(divisor)) << 32) / u64::from(divisor) + 1;
            let high = simd::mul_high(x, splat(factor as u32));
            simd::shr(simd::add(high, simd::shr(simd::sub(x, high), splat(1))), splat(bits - 1))
        };
        Self(with_sign(quotient, self.negative()))
    }
}

macro_rules! narrow {
    ($($scalar:ty),+) => {$(
        impl Lanes<$scalar> {
            /// Whether every value fits an `i32`, so that the signed comparisons work on it.
            const FITS_I32: bool = <$scalar>::SIGNED || <$scalar as Scalar>::BITS < 32;

            inline_fns! {
                pub fn div_by(self, divisor: $scalar) -> Self = self.divide_by(divisor as u32);
                pub fn rem_by(self, divisor: $scalar) -> Self =
                    if !<$scalar>::SIGNED && divisor.count_ones() == 1 { self & (divisor - 1) } else { self - self.div_by(divisor) * divisor };
                fn count(self) -> Words = simd::and(self.0, splat(<$scalar>::BITS - 1));
            }
        }

        impl Number for Lanes<$scalar> {
            scalar_number!();

            inline_fns! {
                fn less_than(self, other: Self) -> Mask =
                    if Self::FITS_I32 { Lanes(simd::greater_signed(other.0, self.0)) } else { !other.less_than_equal(self) };
                fn less_than_equal(self, other: Self) -> Mask = self.min(other).equal(self);
                fn add(self, other: Self) -> Self = Self::wrap(simd::add(self.0, other.0));
                fn sub(self, other: Self) -> Self = Self::wrap(simd::sub(self.0, other.0));
                fn mul(self, other: Self) -> Self = Self::wrap(simd::mul(self.0, other.0));
                fn rem(self, other: Self) -> Self = self - self / other * other;
                fn min(self, other: Self) -> Self =
                    Self(if Self::FITS_I32 { simd::min_signed(self.0, other.0) } else { simd::min(self.0, other.0) });
                fn max(self, other: Self) -> Self =
                    Self(if Self::FITS_I32 { simd::max_signed(self.0, other.0) } else { simd::max(self.0, other.0) });
                fn neg(self) -> Self = Self::zero() - self;
                fn abs(self) -> Self = Self::wrap(self.magnitude());
                fn sign(self) -> Self = Self(simd::or(self.min(Self::spread(&1)).0, self.negative()));
            }

            #[inline(always)]
            fn div(self, other: Self) -> Self {
                let quotient = divide(self.magnitude(), other.magnitude());
                let signed = with_sign(quotient, simd::xor(self.negative(), other.negative()));
                Self::wrap(simd::or(signed, other.equal(Self::zero()).0))
            }

            #[inline(always)]
            fn modulo(self, other: Self) -> Self {
                let rest = Number::rem(self, other);
                let opposed = Lanes(simd::xor(rest.negative(), other.negative())) & !rest.equal(Self::zero());
                Self::select(opposed, rest + other, rest)
            }
        }

        impl Integer for Lanes<$scalar> {
            inline_fns! {
                fn shl(self, count: Self) -> Self = Self::wrap(simd::shl(self.0, count.count()));
                fn shr(self, count: Self) -> Self =
                    Self(if <$scalar>::SIGNED { simd::shr_signed(self.0, count.count()) } else { simd::shr(self.0, count.count()) });
            }

            lane_by_lane!(Integer: mul_high(other: Self) -> Self; saturating_add(other: Self) -> Self;);
        }
    )+};
}

narrow!(i8, i16, i32, u8, u16, u32);

macro_rules! wide {
    ($($scalar:ty),+) => {$(
        impl Lanes<$scalar> {
            inline_fns! {
                pub fn div_by(self, divisor: $scalar) -> Self = self / divisor;
                pub fn rem_by(self, divisor: $scalar) -> Self = Number::rem(self, Self::spread(&divisor));
            }
        }

        impl Bitwise for Lanes<$scalar> {
            lane_by_lane!(Bitwise: and(other: Self) -> Self; or(other: Self) -> Self; xor(other: Self) -> Self; not() -> Self;);
        }

        impl Number for Lanes<$scalar> {
            scalar_number!();
            lane_by_lane!(Number:
                less_than(other: Self) -> Mask; less_than_equal(other: Self) -> Mask;
                add(other: Self) -> Self; sub(other: Self) -> Self; mul(other: Self) -> Self;
                div(other: Self) -> Self; rem(other: Self) -> Self; modulo(other: Self) -> Self;
                min(other: Self) -> Self; max(other: Self) -> Self; neg() -> Self; abs() -> Self; sign() -> Self;);
        }

        impl Integer for Lanes<$scalar> {
            lane_by_lane!(Integer: shl(other: Self) -> Self; shr(other: Self) -> Self;
                mul_high(other: Self) -> Self; saturating_add(other: Self) -> Self;);
        }
    )+};
}

wide!(i64, u64);

impl<T: Lane + Bits> Bits for Lanes<T> {
    lane_by_lane!(Bits: bit_reverse() -> Self; bit_count() -> Self; find_lsb() -> Self; find_msb() -> Self;);

    #[inline(always)]
    fn extract(self, offset: u64, count: u64) -> Self {
        match crate::bits::clip::<T>(offset, count) {
            Some((offset, count, _)) if T::BITS <= 32 => {
                let raised = simd::shl(self.0.to_words()[0], splat((32 - offset - count) as u32));
                let unused_bits = splat(32 - count as u32);
                Self::wrap(if T::SIGNED {
                    simd::shr_signed(raised, unused_bits)
                } else {
                    simd::shr(raised, unused_bits)
                })
            }
            _ => self.map(move |base| base.extract(offset, count)),
        }
    }

    #[inline(always)]
    fn insert(self, insert: Self, offset: u64, count: u64) -> Self {
        self.zip(insert, move |base, insert| base.insert(insert, offset, count))
    }
}
