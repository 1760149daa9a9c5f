//! The Rust types of texels and of coordinates.

use super::codec::Value;
use crate::math::{I64Vec4, IVec2, IVec3, IVec4, U64Vec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
use crate::memory::AtomicValue;

/// A value that a texel is read as or written from.
///
/// Float, normalized and depth formats take `f32` and its vectors, and `[f32; 4]`. Integer and
/// stencil formats take integers and theirs. Missing components are 0, and a missing alpha is 1.
pub trait Texel: Copy {
    #[doc(hidden)]
    fn to_value(self) -> Value;
    /// Zero if `value` is of the other kind.
    #[doc(hidden)]
    fn from_value(value: Value) -> Self;
}

macro_rules! texels {
    ($kind:ident($wide:ty): $($t:ident($scalar:ty) $({ $($field:ident $i:literal)+ })?,)*) => {$(
        texels!(@one $kind($wide): $t($scalar) $({ $($field $i)+ })?);
    )*};
    (@one $kind:ident($wide:ty): $t:ident($scalar:ty)) => {
        impl Texel for $t {
            fn to_value(self) -> Value {
                Value::$kind([self as $wide, 0 as $wide, 0 as $wide, 1 as $wide])
            }

            fn from_value(value: Value) -> Self {
                if let Value::$kind([red, ..]) = value { red as $scalar } else { Self::default() }
            }
        }
    };
    (@one $kind:ident($wide:ty): $t:ident($scalar:ty) { $($field:ident $i:literal)+ }) => {
        impl Texel for $t {
            #[inline(always)]
            fn to_value(self) -> Value {
                let mut texel = [0 as $wide, 0 as $wide, 0 as $wide, 1 as $wide];
                $(texel[$i] = self.$field as $wide;)+
                Value::$kind(texel)
            }

            #[inline(always)]
            fn from_value(value: Value) -> Self {
                let Value::$kind(texel) = &value else { return Self::default() };
                $t { $($field: texel[$i] as $scalar),+ }
            }
        }
    };
}

texels! { Float(f32):
    f32(f32), Vec2(f32) { x 0 y 1 }, Vec3(f32) { x 0 y 1 z 2 }, Vec4(f32) { x 0 y 1 z 2 w 3 },
}
texels! { Integer(i64):
    i32(i32), IVec2(i32) { x 0 y 1 }, IVec3(i32) { x 0 y 1 z 2 }, IVec4(i32) { x 0 y 1 z 2 w 3 },
    u32(u32), UVec2(u32) { x 0 y 1 }, UVec3(u32) { x 0 y 1 z 2 }, UVec4(u32) { x 0 y 1 z 2 w 3 },
    i64(i64), I64Vec4(i64) { x 0 y 1 z 2 w 3 },
    u64(u64), U64Vec4(u64) { x 0 y 1 z 2 w 3 },
}

impl Texel for [f32; 4] {
    fn to_value(self) -> Value {
        Value::Float(self)
    }

    fn from_value(value: Value) -> Self {
        if let Value::Float(texel) = value { texel } else { [0.0; 4] }
    }
}

/// A scalar or a vector of `T`.
pub trait Coordinates<T> {
    /// Sets the first of `coordinates`, as far as there is room. It writes them one by one, since a debug build would
    /// stall at copying an array that it has just filled.
    fn fill<const N: usize>(self, coordinates: &mut [T; N]);
}

macro_rules! coordinates {
    ($scalar:ty: $($t:ty { $($field:ident $i:literal)+ })*) => {
        impl Coordinates<$scalar> for $scalar {
            #[inline(always)]
            fn fill<const N: usize>(self, coordinates: &mut [$scalar; N]) {
                coordinates[0] = self;
            }
        }
        $(impl Coordinates<$scalar> for $t {
            #[inline(always)]
            fn fill<const N: usize>(self, coordinates: &mut [$scalar; N]) {
                $(if $i < N {
                    coordinates[$i] = self.$field;
                })+
            }
        })*
    };
}

coordinates!(f32: Vec2 { x 0 y 1 } Vec3 { x 0 y 1 z 2 } Vec4 { x 0 y 1 z 2 w 3 });
coordinates!(i32: IVec2 { x 0 y 1 } IVec3 { x 0 y 1 z 2 } IVec4 { x 0 y 1 z 2 w 3 });

/// A type that image atomics work on.
pub trait AtomicTexel: AtomicValue {
    fn from_raw(bits: u64) -> Self;
    fn to_raw(self) -> u64;
}

macro_rules! atomic_texels {
    ($($t:ty: $bits:ty),*) => {$(
        impl AtomicTexel for $t {
            fn from_raw(bits: u64) -> Self {
                Self::from_ne_bytes((bits as $bits).to_ne_bytes())
            }

            fn to_raw(self) -> u64 {
                <$bits>::from_ne_bytes(self.to_ne_bytes()).into()
            }
        }
    )*};
}

atomic_texels!(i32: u32, u32: u32, f32: u32, i64: u64, u64: u64);
