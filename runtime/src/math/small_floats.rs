//! The definitions behind [`crate::small_floats`]. They are no public names of `math`, since the prelude has those.

use std::cmp::Ordering;
use std::fmt;

pub use half::bf16;

use super::convert::{Components, Convert, FromNumber, Scalar, round_to_odd, scalar};
use super::scalar::{compare, inline_fns};
use super::traits::Compare;
use super::vector::aliases;
use super::{Vector2, Vector3, Vector4};

macro_rules! float8 {
    ($(#[$doc:meta])* $name:ident: $fraction_bits:literal, $largest:literal, $nan:literal) => {
        $(#[$doc])*
        #[allow(non_camel_case_types, reason = "it is named as `f16` and `bf16` are")]
        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub struct $name(u8);

        impl $name {
            /// The largest finite value.
            pub const MAX: Self = Self($largest);
            /// Not a number.
            pub const NAN: Self = Self($nan);

            /// The smallest normal value.
            const LEAST_NORMAL: f32 = 1.0 / (1 << ((1 << (6 - $fraction_bits)) - 2)) as f32;
            /// The bits of an `f32`'s fraction that it lacks.
            const CUT: u32 = 23 - $fraction_bits;
            /// What an `f32`'s bits are more than its own, once those are shifted into place.
            const REBIAS: u32 = Self::LEAST_NORMAL.to_bits() - (1 << 23);

            /// The value with these bits.
            pub const fn from_bits(bits: u8) -> Self {
                Self(bits)
            }

            /// Its bits.
            pub const fn to_bits(self) -> u8 {
                self.0
            }

            /// The nearest value, and the even one of two.
            pub const fn from_f32(value: f32) -> Self {
                let bits = if value.is_nan() {
                    $nan
                } else if value.abs() < Self::LEAST_NORMAL {
                    (value.abs() / Self::LEAST_NORMAL * (1 << $fraction_bits) as f32).round_ties_even() as u32
                } else {
                    let size = value.abs().to_bits() - Self::REBIAS;
                    let rounded = (size + (1 << (Self::CUT - 1)) - 1 + (size >> Self::CUT & 1)) >> Self::CUT;
                    if rounded > $largest { $largest + 1 } else { rounded }
                };
                Self((value.to_bits() >> 24 & 0x80 | bits) as u8)
            }

            /// The same value, exactly.
            pub const fn to_f32(self) -> f32 {
                let size = self.0 & 0x7f;
                let magnitude = if size < 1 << $fraction_bits {
                    size as f32 * Self::LEAST_NORMAL / (1 << $fraction_bits) as f32
                } else if size <= $largest {
                    f32::from_bits(((size as u32) << Self::CUT) + Self::REBIAS)
                } else if size == $largest + 1 && size != $nan {
                    f32::INFINITY
                } else {
                    f32::NAN
                };
                if self.0 == size { magnitude } else { -magnitude }
            }
        }

        impl From<$name> for f32 {
            fn from(value: $name) -> f32 {
                value.to_f32()
            }
        }

        impl From<$name> for f64 {
            fn from(value: $name) -> f64 {
                value.to_f32().into()
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.to_f32() == other.to_f32()
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                self.to_f32().partial_cmp(&other.to_f32())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.to_f32(), f)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.to_f32(), f)
            }
        }
    };
}

float8! {
    /// GLSL's `floate4m3_t`, with four bits of exponent and three of fraction. It has no infinity, so what rounds
    /// to more than 448 becomes NaN.
    f8e4m3: 3, 0x7e, 0x7f
}

float8! {
    /// GLSL's `floate5m2_t`, with five bits of exponent and two of fraction. Its largest finite value is 57,344.
    f8e5m2: 2, 0x7b, 0x7e
}

macro_rules! through_f32 {
    ($($float:ident: $bits:literal, $narrow:expr);+) => {$(
        scalar! { $float: $bits, |value| value.to_bits(), |raw| $float::from_bits(raw as _); }
        compare!($float);

        impl FromNumber for $float {
            inline_fns! {
                fn from_signed(value: i64) -> Self = Self::from_f32(value as f32);
                fn from_unsigned(value: u64) -> Self = Self::from_f32(value as f32);
                fn from_single(value: f32) -> Self = Self::from_f32(value);
                fn from_double(value: f64) -> Self = Self::from_f32($narrow(value));
            }
        }

        impl<To: FromNumber> Convert<To> for $float {
            inline_fns! { fn convert(self) -> To = To::from_single(self.to_f32()); }
        }
    )+};
}

// SPV_KHR_bfloat16 has an `f64` rounded twice.
through_f32!(bf16: 16, f32::from_double; f8e4m3: 8, round_to_odd; f8e5m2: 8, round_to_odd);

aliases! {
    bf16: BF16Vec2 bf16vec2, BF16Vec3 bf16vec3, BF16Vec4 bf16vec4;
    f8e4m3: F8E4M3Vec2 f8e4m3vec2, F8E4M3Vec3 f8e4m3vec3, F8E4M3Vec4 f8e4m3vec4;
    f8e5m2: F8E5M2Vec2 f8e5m2vec2, F8E5M2Vec3 f8e5m2vec3, F8E5M2Vec4 f8e5m2vec4;
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::{f8e4m3, f8e5m2};

    #[test]
    fn e5m2_is_the_upper_half_of_an_f16() {
        for bits in 0..=u8::MAX {
            let (own, half) = (f8e5m2::from_bits(bits).to_f32(), f16::from_bits(u16::from(bits) << 8).to_f32());
            assert!(own.to_bits() == half.to_bits() || own.is_nan() && half.is_nan(), "{bits:#x}");
        }
    }

    #[test]
    fn e4m3_has_the_papers_extremes() {
        let values = [0x01, 0x07, 0x08, 0x7e, 0xfe].map(|bits| f8e4m3::from_bits(bits).to_f32());
        assert_eq!(values, [1.0 / 512.0, 7.0 / 512.0, 1.0 / 64.0, 448.0, -448.0]);
        assert_eq!([464.0, 464.1, f32::NEG_INFINITY].map(|x| f8e4m3::from_f32(x).to_bits()), [0x7e, 0x7f, 0xff]);
    }

    #[test]
    fn every_tie_goes_to_the_even_neighbour() {
        fn check(largest: u8, decode: fn(u8) -> f32, encode: fn(f32) -> u8) {
            for low in 0..largest {
                let tie = decode(low).midpoint(decode(low + 1));
                let rounded = [decode(low), tie.next_down(), tie, tie.next_up(), -tie].map(encode);
                assert_eq!(rounded, [low, low, low + low % 2, low + 1, 0x80 + low + low % 2]);
            }
        }
        check(0x7e, |bits| f8e4m3::from_bits(bits).to_f32(), |value| f8e4m3::from_f32(value).to_bits());
        check(0x7b, |bits| f8e5m2::from_bits(bits).to_f32(), |value| f8e5m2::from_f32(value).to_bits());
        assert_eq!([61439.0, 61440.0].map(|x| f8e5m2::from_f32(x).to_f32()), [57344.0, f32::INFINITY]);
    }
}
