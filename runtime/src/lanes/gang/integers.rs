//! The primitive operations on lanes of integers and of truth values.

use super::simd::{self, Doubles, Words, splat};
use super::value::{Lane, Lanes, Mask, Register, Varied};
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

/// Methods that are one primitive each.
macro_rules! instructions {
    ($($method:ident($($argument:ident),*) -> $result:ty = $primitive:ident;)+) => {
        inline_fns! { $(fn $method(self $(, $argument: Self)*) -> $result = Lanes(simd::$primitive(self.0 $(, $argument.0)*));)+ }
    };
}
pub(super) use instructions;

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

compare!(bool: |a, b| !(a ^ b));
compare!(i8, i16, i32, u8, u16, u32: |a, b| Lanes(simd::equal(a.0, b.0)));
compare!(i64, u64: |a, b| Lanes(simd::equal_64(a.0, b.0)));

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

impl Bitwise for Mask {
    instructions! { and(other) -> Self = and_truths; or(other) -> Self = or_truths; xor(other) -> Self = xor_truths; }
    inline_fns! { fn not(self) -> Self = self.xor(Self::spread(&true)); }
}

bitwise!(i8: !0, i16: !0, i32: !0, u8: !0, u16: !0, u32: !0);

/// The quotient of unsigned lanes, where the divisor isn't zero. Dividing as doubles and truncating is
/// exact. Only a divisor of 1 can give a quotient too large for `i32`, so that case is handled separately.
#[inline(always)]
fn divide(a: Words, b: Words) -> Words {
    let [wide_a, wide_b]: [Lanes<f64>; 2] =
        [crate::math::convert(Lanes::<u32>(a)), crate::math::convert(Lanes::<u32>(b))];
    Words::select(simd::equal(b, splat(1)), a, simd::f64_to_i32((wide_a / wide_b).0))
}

/// The quotient, if all lanes are below 2²³ and no divisor is zero. One that isn't whole is then too far from the next whole
/// number to be rounded up to it as a float.
#[inline(always)]
fn divide_small(a: Words, b: Words) -> Option<Words> {
    let is_small = Lanes::<u32>(simd::or(a, simd::sub(b, splat(1)))).less_than(Lanes::spread(&(1 << 23)));
    if is_small.all() { Some(simd::f32_to_i32(simd::div_f32(simd::i32_to_f32(a), simd::i32_to_f32(b)))) } else { None }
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

            #[inline(always)]
            fn any_quotient(self, other: Self) -> Self {
                let quotient = divide(self.magnitude(), other.magnitude());
                let signed = with_sign(quotient, simd::xor(self.negative(), other.negative()));
                Self::wrap(simd::or(signed, other.equal(Self::zero()).as_words()))
            }

            #[inline(always)]
            fn any_modulo(self, other: Self) -> Self {
                let rest = self - self.any_quotient(other) * other;
                let opposed = Lanes(simd::words_to_truths(simd::xor(rest.negative(), other.negative()))) & !rest.equal(Self::zero());
                Self::select(opposed, rest + other, rest)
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
                match divide_small(self.0, other.0) {
                    Some(quotient) => Self(quotient),
                    None => simd::outlined(#[inline(always)] move || self.any_quotient(other)),
                }
            }

            #[inline(always)]
            fn modulo(self, other: Self) -> Self {
                match divide_small(self.0, other.0) {
                    Some(quotient) => self - Self(quotient) * other,
                    None => simd::outlined(#[inline(always)] move || self.any_modulo(other)),
                }
            }
        }

        impl Integer for Lanes<$scalar> {
            inline_fns! {
                fn shl(self, count: Self) -> Self = Self::wrap(simd::shl(self.0, count.count()));
                fn shr(self, count: Self) -> Self =
                    Self(if <$scalar>::SIGNED { simd::shr_signed(self.0, count.count()) } else { simd::shr(self.0, count.count()) });
            }

            lane_by_lane!(Integer: saturating_add(other: Self) -> Self;);

            #[inline(always)]
            fn mul_high(self, other: Self) -> Self {
                if <$scalar>::BITS < 32 {
                    return Self::wrap(simd::shr(simd::mul(self.0, other.0), splat(<$scalar>::BITS)));
                }
                // As unsigned, a negative factor is 2³² too large, which adds the other factor to the upper half.
                let excess = simd::add(simd::and(self.negative(), other.0), simd::and(other.negative(), self.0));
                Self(simd::sub(simd::mul_high(self.0, other.0), excess))
            }
        }
    )+};
}

narrow!(i8, i16, i32, u8, u16, u32);

macro_rules! wide {
    ($($scalar:ty),+) => {$(
        impl Lanes<$scalar> {
            inline_fns! {
                pub fn div_by(self, divisor: $scalar) -> Self =
                    if !<$scalar>::SIGNED && divisor.count_ones() == 1 { self >> divisor.ilog2() } else { self / divisor };
                pub fn rem_by(self, divisor: $scalar) -> Self = self - self.div_by(divisor) * divisor;
                // The bits of a signed number with the same order.
                fn ordered(self) -> Doubles = if <$scalar>::SIGNED { self.0 } else { (self ^ (1 << 63)).0 };
                // All ones in the lanes that are below zero.
                fn sign_bits(self) -> Self =
                    if <$scalar>::SIGNED { Self(simd::shr_64(self.0, simd::splat_double(63))).neg() } else { Self::zero() };
            }
        }

        impl Bitwise for Lanes<$scalar> {
            instructions! { and(other) -> Self = and_64; or(other) -> Self = or_64; xor(other) -> Self = xor_64; }
            inline_fns! { fn not(self) -> Self = self ^ !0; }
        }

        impl Number for Lanes<$scalar> {
            scalar_number!();
            instructions! { add(other) -> Self = add_64; sub(other) -> Self = sub_64; mul(other) -> Self = mul_64; }
            lane_by_lane!(Number: div(other: Self) -> Self; rem(other: Self) -> Self; modulo(other: Self) -> Self;);

            inline_fns! {
                fn less_than(self, other: Self) -> Mask = Lanes(simd::greater_signed_64(other.ordered(), self.ordered()));
                fn less_than_equal(self, other: Self) -> Mask = !other.less_than(self);
                fn min(self, other: Self) -> Self = self.less_than(other).choose(self, other);
                fn max(self, other: Self) -> Self = self.less_than(other).choose(other, self);
                fn neg(self) -> Self = Self::zero() - self;
                fn abs(self) -> Self = (self ^ self.sign_bits()) - self.sign_bits();
                fn sign(self) -> Self = self.min(Self::spread(&1)) | self.sign_bits();
            }
        }

        impl Integer for Lanes<$scalar> {
            lane_by_lane!(Integer: mul_high(other: Self) -> Self; saturating_add(other: Self) -> Self;);

            inline_fns! {
                fn shl(self, count: Self) -> Self = Self(simd::shl_64(self.0, (count & 63).0));
                fn shr(self, count: Self) -> Self =
                    Self(simd::shr_64((self ^ self.sign_bits()).0, (count & 63).0)) ^ self.sign_bits();
            }
        }
    )+};
}

wide!(i64, u64);
