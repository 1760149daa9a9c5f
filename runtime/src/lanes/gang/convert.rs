//! Conversions and bitcasts of lanes.

use half::f16;

use super::simd::{self, Words, splat};
use super::value::{Components, Lane, Lanes, Varied};
use crate::math::convert::{Convert, FromNumber, Scalar};
use crate::math::scalar::inline_fns;
use crate::math::small_floats::{bf16, f8e4m3, f8e5m2};
use crate::math::traits::{Compare, Number};

/// A number type that lanes of any other convert to. Smaller integers convert by way of `i32`, and `f16` by
/// way of `f32`. The defaults go lane by lane, for conversions that have no SIMD instruction.
pub trait FromLanes: Lane + FromNumber {
    inline_fns! {
        fn from_i32(lanes: Lanes<i32>) -> Lanes<Self> = lanes.map(Convert::convert);
        fn from_u32(lanes: Lanes<u32>) -> Lanes<Self> = lanes.map(Convert::convert);
        fn from_f32(lanes: Lanes<f32>) -> Lanes<Self> = lanes.map(Convert::convert);
        fn from_f64(lanes: Lanes<f64>) -> Lanes<Self> = lanes.map(Convert::convert);
    }
}

macro_rules! sources {
    ($($scalar:ty: $lanes:ident => $converted:expr;)+) => {$(
        impl<To: FromLanes> Convert<Lanes<To>> for Lanes<$scalar> {
            #[inline(always)]
            fn convert(self) -> Lanes<To> {
                let $lanes = self;
                $converted
            }
        }
    )+};
}

sources! {
    bool: lanes => To::from_i32(Lanes(simd::shr(lanes.as_words(), splat(31))));
    i8: lanes => To::from_i32(Lanes(lanes.0));
    u8: lanes => To::from_i32(Lanes(lanes.0));
    i16: lanes => To::from_i32(Lanes(lanes.0));
    u16: lanes => To::from_i32(Lanes(lanes.0));
    i32: lanes => To::from_i32(lanes);
    u32: lanes => To::from_u32(lanes);
    i64: lanes => if To::IS_FLOAT { lanes.map(Convert::convert) } else { Lanes::from_words(lanes.to_words()) };
    u64: lanes => if To::IS_FLOAT { lanes.map(Convert::convert) } else { Lanes::from_words(lanes.to_words()) };
    f8e4m3: lanes => To::from_f32(lanes.map(f8e4m3::to_f32));
    f8e5m2: lanes => To::from_f32(lanes.map(f8e5m2::to_f32));
    bf16: lanes => To::from_f32(lanes.map(bf16::to_f32));
    f16: lanes => To::from_f32(lanes.to_f32());
    f32: lanes => To::from_f32(lanes);
    f64: lanes => To::from_f64(lanes);
}

const TWO_TO_31: f32 = 2_147_483_648.0;

#[inline(always)]
fn truncate_signed(x: Lanes<f32>) -> Words {
    let too_large = Lanes::spread(&TWO_TO_31).less_than_equal(x);
    simd::select(x.equal(x).0, simd::xor(simd::f32_to_i32(x.0), too_large.as_words()), splat(0))
}

#[inline(always)]
fn truncate_unsigned(x: Lanes<f32>) -> Words {
    let x = x.max(Lanes::zero());
    let low = simd::f32_to_i32(x.0);
    // From 2³¹ up, the signed conversion gives just the top bit. There, `x` - 2³¹ supplies the other bits.
    simd::or(low, simd::and(truncate_signed(x - TWO_TO_31), simd::shr_signed(low, splat(31))))
}

#[inline(always)]
fn truncate_small(x: Lanes<f32>, least: i32, most: i32) -> Words {
    simd::min_signed(simd::max_signed(truncate_signed(x), splat(least as u32)), splat(most as u32))
}

macro_rules! integers {
    ($($scalar:ty: $lanes:ident => $truncated:expr;)+) => {$(
        impl FromLanes for $scalar {
            inline_fns! {
                fn from_i32(lanes: Lanes<i32>) -> Lanes<Self> = Lanes::wrap(lanes.0);
                fn from_u32(lanes: Lanes<u32>) -> Lanes<Self> = Lanes::wrap(lanes.0);
                fn from_f32($lanes: Lanes<f32>) -> Lanes<Self> = Lanes($truncated);
            }
        }
    )+};
}

integers! {
    i8: x => truncate_small(x, -0x80, 0x7f);
    u8: x => truncate_small(x, 0, 0xff);
    i16: x => truncate_small(x, -0x8000, 0x7fff);
    u16: x => truncate_small(x, 0, 0xffff);
    i32: x => truncate_signed(x);
    u32: x => truncate_unsigned(x);
}

macro_rules! wide_integers {
    ($($scalar:ty),+) => {$(
        impl FromLanes for $scalar {
            inline_fns! {
                fn from_i32(lanes: Lanes<i32>) -> Lanes<Self> = Lanes::from_words([lanes.0, (lanes >> 31).0]);
                fn from_u32(lanes: Lanes<u32>) -> Lanes<Self> = Lanes::from_words([lanes.0, splat(0)]);
            }
        }
    )+};
}

wide_integers!(i64, u64);

impl FromLanes for f8e4m3 {}
impl FromLanes for f8e5m2 {}
impl FromLanes for bf16 {}

impl FromLanes for f32 {
    inline_fns! {
        fn from_i32(lanes: Lanes<i32>) -> Lanes<f32> = Lanes(simd::i32_to_f32(lanes.0));
        fn from_u32(lanes: Lanes<u32>) -> Lanes<f32> = Lanes(simd::u32_to_f32(lanes.0));
        fn from_f32(lanes: Lanes<f32>) -> Lanes<f32> = lanes;
        fn from_f64(lanes: Lanes<f64>) -> Lanes<f32> = Lanes(simd::f64_to_f32(lanes.0));
    }
}

impl FromLanes for f16 {
    inline_fns! {
        fn from_i32(lanes: Lanes<i32>) -> Lanes<f16> = Lanes::round_from_f32(f32::from_i32(lanes));
        fn from_u32(lanes: Lanes<u32>) -> Lanes<f16> = Lanes::round_from_f32(f32::from_u32(lanes));
        fn from_f32(lanes: Lanes<f32>) -> Lanes<f16> = Lanes::round_from_f32(lanes);
    }
}

impl FromLanes for f64 {
    inline_fns! {
        fn from_i32(lanes: Lanes<i32>) -> Lanes<f64> = Lanes(simd::i32_to_f64(lanes.0));
        fn from_u32(lanes: Lanes<u32>) -> Lanes<f64> = Self::from_i32(Lanes((lanes ^ (1 << 31)).0)) + f64::from(TWO_TO_31);
        fn from_f32(lanes: Lanes<f32>) -> Lanes<f64> = Lanes(simd::f32_to_f64(lanes.0));
        fn from_f64(lanes: Lanes<f64>) -> Lanes<f64> = lanes;
    }
}

/// The words that a value takes in memory. Bits past its end are zero.
#[inline(always)]
pub(super) fn to_words<V: Components>(value: V) -> [Words; 8] {
    let mut words = [splat(0); 8];
    for index in 0..V::COUNT {
        let ([low, high], bit) = (value.component(index).to_words(), index * V::Scalar::BITS as usize);
        words[bit / 32] = simd::or(words[bit / 32], simd::shl(low, splat(bit as u32 % 32)));
        if V::Scalar::BITS == 64 {
            words[bit / 32 + 1] = high;
        }
    }
    words
}

#[inline(always)]
pub(super) fn from_words<V: Components>(words: &[Words]) -> V {
    let mut value = V::zero();
    for index in 0..V::COUNT {
        let bit = index * V::Scalar::BITS as usize;
        let low = simd::shr(words[bit / 32], splat(bit as u32 % 32));
        value.set_component(index, Lanes::from_words([low, words[(bit + V::Scalar::BITS as usize - 1) / 32]]));
    }
    value
}

/// As the scalar `bitcast`, in each lane.
#[inline(always)]
pub fn bitcast<To: Components>(value: impl Components) -> To {
    reinterpret(value)
}

#[inline(always)]
fn reinterpret<From: Components, To: Components>(value: From) -> To {
    if From::COUNT == 1 && To::COUNT == 1 {
        let mut same_shape = To::zero();
        same_shape.set_component(0, Lanes::from_words(value.component(0).to_words()));
        return same_shape;
    }
    from_words(&to_words(value))
}
