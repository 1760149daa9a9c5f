//! Small floats packed into a word, the first component in the lowest bits.
//!
//! This file is compiled twice: `Of<T>` is a `T`, or lanes of them.

use half::f16;

use super::{Of, bitcast};
use crate::math::traits::Float;
use crate::math::{Vector2, Vector4, clamp, convert, is_nan, max, round, select};

#[inline(always)]
fn to_fixed<T: Float>(v: T, low: f64, scale: f64) -> T {
    let number = select(is_nan(v), T::constant(0.0), v);
    round(clamp(number, T::constant(low), T::constant(1.0)).mul(T::constant(scale)))
}

/// Four values of [-1, 1] as signed bytes. NaN is 0.
#[inline(always)]
pub fn pack_snorm4x8(v: Vector4<Of<f32>>) -> Of<u32> {
    bitcast(convert::<Vector4<Of<i8>>>(to_fixed(v, -1.0, 127.0)))
}

/// Four values of [0, 1] as bytes. NaN is 0.
#[inline(always)]
pub fn pack_unorm4x8(v: Vector4<Of<f32>>) -> Of<u32> {
    bitcast(convert::<Vector4<Of<u8>>>(to_fixed(v, 0.0, 255.0)))
}

/// Two values of [-1, 1] as signed 16-bit integers. NaN is 0.
#[inline(always)]
pub fn pack_snorm2x16(v: Vector2<Of<f32>>) -> Of<u32> {
    bitcast(convert::<Vector2<Of<i16>>>(to_fixed(v, -1.0, 32767.0)))
}

/// Two values of [0, 1] as 16-bit integers. NaN is 0.
#[inline(always)]
pub fn pack_unorm2x16(v: Vector2<Of<f32>>) -> Of<u32> {
    bitcast(convert::<Vector2<Of<u16>>>(to_fixed(v, 0.0, 65535.0)))
}

/// Two values as the nearest `f16`s.
#[inline(always)]
pub fn pack_half2x16(v: Vector2<Of<f32>>) -> Of<u32> {
    bitcast(convert::<Vector2<Of<f16>>>(v))
}

/// Four signed bytes as values of [-1, 1].
#[inline(always)]
pub fn unpack_snorm4x8(word: Of<u32>) -> Vector4<Of<f32>> {
    max(
        convert::<Vector4<Of<f32>>>(bitcast::<Vector4<Of<i8>>>(word)) / <Of<f32>>::constant(127.0),
        Float::constant(-1.0),
    )
}

/// Four bytes as values of [0, 1].
#[inline(always)]
pub fn unpack_unorm4x8(word: Of<u32>) -> Vector4<Of<f32>> {
    convert::<Vector4<Of<f32>>>(bitcast::<Vector4<Of<u8>>>(word)) / <Of<f32>>::constant(255.0)
}

/// Two signed 16-bit integers as values of [-1, 1].
#[inline(always)]
pub fn unpack_snorm2x16(word: Of<u32>) -> Vector2<Of<f32>> {
    max(
        convert::<Vector2<Of<f32>>>(bitcast::<Vector2<Of<i16>>>(word)) / <Of<f32>>::constant(32767.0),
        Float::constant(-1.0),
    )
}

/// Two 16-bit integers as values of [0, 1].
#[inline(always)]
pub fn unpack_unorm2x16(word: Of<u32>) -> Vector2<Of<f32>> {
    convert::<Vector2<Of<f32>>>(bitcast::<Vector2<Of<u16>>>(word)) / <Of<f32>>::constant(65535.0)
}

/// Two `f16`s.
#[inline(always)]
pub fn unpack_half2x16(word: Of<u32>) -> Vector2<Of<f32>> {
    convert(bitcast::<Vector2<Of<f16>>>(word))
}
