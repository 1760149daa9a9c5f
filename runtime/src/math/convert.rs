//! Conversions between number types, and values seen as raw bits.

use half::f16;

use super::scalar::inline_fns;
use super::vector::for_each_vector;
use super::{Vector2, Vector3, Vector4};
use crate::direct::{bits_of, f16_from_f32, f16_to_f32, float_of};

/// A truth value or a number.
pub trait Scalar: Copy + Default + PartialEq + std::fmt::Debug + Send + Sync + 'static {
    /// Its size in memory, where a truth value takes 32 bits.
    const BITS: u32;
    /// Its bits, extended with zeros.
    fn to_raw(self) -> u64;
    /// The value of the low [`Self::BITS`] bits.
    fn from_raw(raw: u64) -> Self;

    /// [`Components::from_raws`] of a `Vector3`, which the types of 32 bits can do more quickly in a debug build.
    #[inline(always)]
    fn vector3(x: u64, y: u64, z: u64, _: u64) -> Vector3<Self> {
        Vector3 { x: Self::from_raw(x), y: Self::from_raw(y), z: Self::from_raw(z) }
    }

    /// Likewise of a `Vector4`.
    #[inline(always)]
    fn vector4(x: u64, y: u64, z: u64, w: u64) -> Vector4<Self> {
        Vector4 { x: Self::from_raw(x), y: Self::from_raw(y), z: Self::from_raw(z), w: Self::from_raw(w) }
    }
}

/// A scalar or a vector, as a list of scalars.
pub trait Components: Copy + Default + PartialEq + std::fmt::Debug + Send + Sync + 'static {
    type Scalar: Scalar;
    const COUNT: usize;
    fn component(self, index: usize) -> Self::Scalar;
    fn from_fn(component: impl FnMut(usize) -> Self::Scalar) -> Self;
    /// [`Scalar::from_raw`] of as many as it has components.
    fn from_raws(x: u64, y: u64, z: u64, w: u64) -> Self;
    /// The same with one value for all.
    #[inline(always)]
    fn splat_raw(raw: u64) -> Self {
        Self::from_raws(raw, raw, raw, raw)
    }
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
    ($($scalar:ty: $bits:literal, |$value:ident| $to_raw:expr, |$raw:ident| $from_raw:expr $(, $from_words:path)?;)+) => {$(
        impl Scalar for $scalar {
            const BITS: u32 = $bits;

            inline_fns! {
                fn to_raw(self) -> u64 = { let $value = self; $to_raw as u64 };
                fn from_raw($raw: u64) -> Self = $from_raw;
            }

            $(#[cfg(debug_assertions)]
            inline_fns! {
                fn vector3(x: u64, y: u64, z: u64, _: u64) -> Vector3<Self> = $from_words(x as u32, y as u32, z as u32, 0);
                fn vector4(x: u64, y: u64, z: u64, w: u64) -> Vector4<Self> = $from_words(x as u32, y as u32, z as u32, w as u32);
            })?
        }

        impl Components for $scalar {
            type Scalar = Self;
            const COUNT: usize = 1;

            inline_fns! {
                fn component(self, _: usize) -> Self = self;
                fn from_fn(mut component: impl FnMut(usize) -> Self) -> Self = component(0);
                fn from_raws(x: u64, _: u64, _: u64, _: u64) -> Self = Self::from_raw(x);
                fn splat_raw($raw: u64) -> Self = $from_raw;
            }
        }
    )+};
}
pub(super) use scalar;

scalar! {
    bool: 32, |value| value, |raw| raw as u32 != 0;
    i8: 8, |value| value as u8, |raw| raw as i8;
    i16: 16, |value| value as u16, |raw| raw as i16;
    i32: 32, |value| value as u32, |raw| raw as i32, crate::direct::from_words;
    i64: 64, |value| value, |raw| raw as i64;
    u8: 8, |value| value, |raw| raw as u8;
    u16: 16, |value| value, |raw| raw as u16;
    u32: 32, |value| value, |raw| raw as u32, crate::direct::from_words;
    u64: 64, |value| value, |raw| raw;
    f16: 16, |value| value.to_bits(), |raw| f16::from_bits(raw as u16);
    f32: 32, |value| bits_of(value), |raw| float_of(raw as u32), crate::direct::from_words;
    f64: 64, |value| value.to_bits(), |raw| f64::from_bits(raw);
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
        fn from_signed(value: i64) -> Self = f16_from_f32(value as f32);
        fn from_unsigned(value: u64) -> Self = f16_from_f32(value as f32);
        fn from_single(value: f32) -> Self = f16_from_f32(value);
        fn from_double(value: f64) -> Self = f16_from_f64(value);
    }
}

impl<To: FromNumber> Convert<To> for f16 {
    inline_fns! { fn convert(self) -> To = To::from_single(f16_to_f32(self)); }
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

macro_rules! from_raws {
    (Vector2 $scalar:ident $x:ident $y:ident $z:ident $w:ident) => {{
        let _ = ($z, $w);
        Vector2 { x: $scalar::from_raw($x), y: $scalar::from_raw($y) }
    }};
    (Vector3 $scalar:ident $($raw:ident)+) => { $scalar::vector3($($raw),+) };
    (Vector4 $scalar:ident $($raw:ident)+) => { $scalar::vector4($($raw),+) };
}

macro_rules! vector {
    ($vector:ident $length:literal { $($field:ident)+ }) => {
        impl<T: Scalar> Components for $vector<T> {
            type Scalar = T;
            const COUNT: usize = $length;

            #[inline(always)]
            fn component(self, index: usize) -> T {
                const INDICES: Vector4<usize> = Vector4::new(0, 1, 2, 3);
                $(if index == INDICES.$field { self.$field } else)+ { super::vector::out_of_range(index, $length) }
            }

            #[inline(always)]
            fn from_raws(x: u64, y: u64, z: u64, w: u64) -> Self {
                from_raws!($vector T x y z w)
            }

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
    if From::COUNT == 1 && To::COUNT == 1 {
        return To::splat_raw(value.component(0).to_raw());
    }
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
