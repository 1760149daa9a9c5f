//! Conversions between number types, and values seen as raw bits.

use half::f16;

use super::scalar::inline_fns;
use super::vector::for_each_vector;
use super::{Vector2, Vector3, Vector4};

/// A truth value or a number.
pub trait Scalar: Copy + Default + PartialEq + std::fmt::Debug + Send + Sync + 'static {
    /// Its size in memory, where a truth value takes 32 bits.
    const BITS: u32;
    /// Its bits, extended with zeros.
    fn to_raw(self) -> u64;
    /// The value of the low [`Self::BITS`] bits.
    fn from_raw(raw: u64) -> Self;
}

/// A scalar or a vector, as a list of scalars.
pub trait Components: Copy + Default + PartialEq + std::fmt::Debug + Send + Sync + 'static {
    type Scalar: Scalar;
    const COUNT: usize;
    fn component(self, index: usize) -> Self::Scalar;
    fn from_fn(component: impl FnMut(usize) -> Self::Scalar) -> Self;
}

/// A number that any other converts to, with one rounding.
pub trait FromNumber: Copy {
    fn from_signed(value: i64) -> Self;
    fn from_unsigned(value: u64) -> Self;
    fn from_single(value: f32) -> Self;
    fn from_double(value: f64) -> Self;
}

/// What [`convert`] can turn into a `To`.
pub trait Convert<To>: Copy {
    fn convert(self) -> To;
}

macro_rules! scalar {
    ($($scalar:ty: $bits:literal, $to_raw:expr, $from_raw:expr;)+) => {$(
        impl Scalar for $scalar {
            const BITS: u32 = $bits;

            inline_fns! {
                fn to_raw(self) -> u64 = $to_raw(self) as u64;
                fn from_raw(raw: u64) -> Self = $from_raw(raw as _);
            }
        }

        impl Components for $scalar {
            type Scalar = Self;
            const COUNT: usize = 1;

            inline_fns! {
                fn component(self, _: usize) -> Self = self;
                fn from_fn(mut component: impl FnMut(usize) -> Self) -> Self = component(0);
            }
        }
    )+};
}
pub(super) use scalar;

#[inline(always)]
fn is_true(word: u32) -> bool {
    word != 0
}

scalar! {
    bool: 32, u32::from, is_true;
    i8: 8, i8::cast_unsigned, u8::cast_signed;
    i16: 16, i16::cast_unsigned, u16::cast_signed;
    i32: 32, i32::cast_unsigned, u32::cast_signed;
    i64: 64, i64::cast_unsigned, u64::cast_signed;
    u8: 8, u8::from, <u8 as From<u8>>::from;
    u16: 16, u16::from, <u16 as From<u16>>::from;
    u32: 32, u32::from, <u32 as From<u32>>::from;
    u64: 64, u64::from, <u64 as From<u64>>::from;
    f16: 16, f16::to_bits, f16::from_bits;
    f32: 32, f32::to_bits, f32::from_bits;
    f64: 64, f64::to_bits, f64::from_bits;
}

macro_rules! primitive {
    ($($scalar:ty $(: $from:ident)?),+) => {$(
        impl FromNumber for $scalar {
            inline_fns! {
                fn from_signed(value: i64) -> Self = value as Self;
                fn from_unsigned(value: u64) -> Self = value as Self;
                fn from_single(value: f32) -> Self = value as Self;
                fn from_double(value: f64) -> Self = value as Self;
            }
        }

        $(impl<To: FromNumber> Convert<To> for $scalar {
            inline_fns! { fn convert(self) -> To = To::$from(self as _); }
        })?
    )+};
}

primitive!(i8: from_signed, i16: from_signed, i32: from_signed, i64: from_signed);
primitive!(u8: from_unsigned, u16: from_unsigned, u32: from_unsigned, u64: from_unsigned);
primitive!(f32: from_single, f64: from_double, i128);

impl FromNumber for f16 {
    inline_fns! {
        // Going through `f32` can't round twice: an integer that it rounds overflows `f16` anyway.
        fn from_signed(value: i64) -> Self = f16::from_f32(value as f32);
        fn from_unsigned(value: u64) -> Self = f16::from_f32(value as f32);
        fn from_single(value: f32) -> Self = f16::from_f32(value);
        fn from_double(value: f64) -> Self = f16_from_f64(value);
    }
}

impl<To: FromNumber> Convert<To> for f16 {
    inline_fns! { fn convert(self) -> To = To::from_single(self.to_f32()); }
}

/// Rounds once, which `f16::from_f64` doesn't on every processor.
#[inline]
pub(super) fn f16_from_f64(value: f64) -> f16 {
    f16::from_f32(round_to_odd(value))
}

/// An `f32` that rounds to any narrower format as `value` itself would, since it is never a false tie.
#[inline]
pub(super) fn round_to_odd(value: f64) -> f32 {
    let near = value as f32;
    if f64::from(near) == value || !near.is_finite() {
        return near;
    }
    let toward_zero = near.to_bits() - u32::from(f64::from(near).abs() > value.abs());
    f32::from_bits(toward_zero | 1)
}

macro_rules! vector {
    ($vector:ident $length:literal { $($field:ident)+ }) => {
        impl<T: Scalar> Components for $vector<T> {
            type Scalar = T;
            const COUNT: usize = $length;

            inline_fns! { fn component(self, index: usize) -> T = self[index]; }

            #[inline(always)]
            fn from_fn(mut component: impl FnMut(usize) -> T) -> Self {
                let indices = Vector4::new(0, 1, 2, 3);
                Self { $($field: component(indices.$field)),+ }
            }
        }

        impl<To, T: Convert<To>> Convert<$vector<To>> for $vector<T> {
            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn convert(self) -> $vector<To> {
                $vector { $($field: self.$field.convert()),+ }
            }
        }
    };
}

for_each_vector!(vector);

/// Converts each component as Rust's `as` does: integers wrap, floats round to the nearest, and a
/// float becomes an integer by truncating and saturating, with 0 for NaN.
///
/// ```
/// # use shader_runtime::math::*;
/// assert_eq!(convert::<UVec2>(vec2(-1.5, 2.5)), uvec2(0, 2));
/// ```
#[inline(always)]
pub fn convert<To>(value: impl Convert<To>) -> To {
    value.convert()
}

/// The same bits as another type of the same size. The first component holds the lowest bits.
///
/// ```
/// # use shader_runtime::math::*;
/// assert_eq!(bitcast::<U16Vec2>(1.0_f32), u16vec2(0, 0x3f80));
/// ```
#[inline(always)]
pub fn bitcast<To: Components>(value: impl Components) -> To {
    reinterpret(value)
}

#[inline]
fn reinterpret<From: Components, To: Components>(value: From) -> To {
    const { assert!(size_of::<From>() == size_of::<To>(), "bitcast between types of different sizes") };
    let (from, to) = (From::Scalar::BITS as usize, To::Scalar::BITS as usize);
    To::from_fn(|index| {
        let start = index * to;
        let mut raw = value.component(start / from).to_raw() >> (start % from);
        let mut filled = from;
        while filled < to {
            raw |= value.component((start + filled) / from).to_raw() << filled;
            filled += from;
        }
        To::Scalar::from_raw(raw)
    })
}
