//! Between a texel's words and its four components, for the common formats.

use super::super::simd::{self, Words, splat};
use super::super::value::{Lanes, Varied};
use super::{Int, Real, each_component};
use crate::image::Swizzle;
use crate::image::codec::{Codec, Field, Numeric};
use crate::image::common::Common;
use crate::image::filter::div_255;
use crate::image::srgb::SRGB8;
use crate::image::view::View;
use crate::math::traits::{Float, Number};

#[inline(always)]
pub(super) fn decodes(view: &View) -> bool {
    view.codec.numeric != Numeric::SharedExponent && view.codec.fields[0].bits <= 32
}

/// Calls `body` with a common codec as a constant. Each has a function of its own, since unoptimised their frames would
/// add up to megabytes.
#[inline(always)]
pub(super) fn with_constant<R>(common: Common, body: impl FnOnce(&Codec) -> R) -> R {
    macro_rules! each {
        ($($name:ident)+) => {
            match common {
                $(Common::$name => simd::outlined(#[inline(always)] || body(&const { Common::$name.codec() })),)+
            }
        };
    }
    each!(Unorm8 Unorm8x2 Unorm8x4 Srgb8x4 Float16 Float16x2 Float16x4 Float32 Float32x2 Float32x4 Uint32 Sint32)
}

/// Calls `body` with the view's codec, as a constant if it is a common one.
#[inline(always)]
pub(super) fn with_codec<R>(view: &View, body: impl FnOnce(&Codec) -> R) -> R {
    match view.derived.common {
        Some(common) => with_constant(common, body),
        None => body(&view.codec),
    }
}

#[inline(always)]
fn one(codec: &Codec) -> Words {
    splat(if matches!(codec.numeric, Numeric::Uint | Numeric::Sint) { 1 } else { 1.0_f32.to_bits() })
}

/// The bits of one component, a float or an integer, of each of `N` texels. The codec must be one that it [`decodes`].
/// `in_bytes`, a component of 8 normalized bits is a float from 0 to 255.
#[inline(always)]
pub(super) fn decode<const N: usize>(
    codec: &Codec,
    words: &[[Words; N]; 4],
    component: usize,
    in_bytes: bool,
) -> [Words; N] {
    let field = codec.fields[component];
    if field.bits == 0 {
        let one = if in_bytes { splat(255.0_f32.to_bits()) } else { one(codec) };
        return [if component == 3 { one } else { splat(0) }; N];
    }
    let (mut values, shift) = (words[field.offset as usize / 32 % 4], field.offset % 32);
    // The format is examined once, for all the texels.
    macro_rules! each {
        (|$raw:ident| $value:expr) => {
            for word in &mut values {
                let $raw = simd::and(simd::shr(*word, splat(shift)), splat(field.mask()));
                *word = $value;
            }
        };
        (signed |$raw:ident| $value:expr) => {
            for word in &mut values {
                let $raw = simd::shr_signed(simd::shl(*word, splat(32 - field.bits - shift)), splat(32 - field.bits));
                *word = $value;
            }
        };
    }
    match codec.numeric {
        _ if in_bytes => each!(|raw| to_real(raw).0),
        Numeric::Srgb if component < 3 => each!(|raw| simd::look_up(&SRGB8, raw)),
        Numeric::Unorm | Numeric::Srgb if field.bits == 8 => each!(|raw| div_255!(to_real(raw)).0),
        Numeric::Unorm | Numeric::Srgb => each!(|raw| (to_real(raw) / field.mask() as f32).0),
        Numeric::Snorm => each!(signed | raw | (to_real(raw) / (field.mask() >> 1) as f32).max(Real::spread(&-1.0)).0),
        Numeric::Uscaled => each!(|raw| to_real(raw).0),
        Numeric::Sscaled => each!(signed | raw | to_real(raw).0),
        Numeric::Sint => each!(signed | raw | raw),
        Numeric::Uint => each!(|raw| raw),
        Numeric::Sfloat if field.bits == 16 => each!(|raw| simd::f16_to_f32(raw)),
        Numeric::Ufloat => each!(|raw| simd::f16_to_f32(simd::shl(raw, splat(15 - field.bits)))),
        Numeric::Sfloat | Numeric::SharedExponent => {}
    }
    values
}

#[inline(always)]
fn to_real(integer: Words) -> Real {
    Lanes(simd::i32_to_f32(integer))
}

#[inline(always)]
pub(super) fn swizzled(view: &View, texel: [Words; 4]) -> [Words; 4] {
    let Some(swizzle): Option<[Swizzle; 4]> = view.swizzle else { return texel };
    let sources = [texel[0], texel[1], texel[2], texel[3], splat(0), one(&view.codec)];
    swizzle.map(|source| sources[source as usize])
}

/// A texel's words, if lanes can encode it and the codec covers all its bits.
#[inline(always)]
pub(super) fn encode(codec: &Codec, texel: [Words; 4]) -> Option<[Words; 4]> {
    let [r, g, b, a] = codec.fields;
    if (r.bits + g.bits + b.bits + a.bits) as usize != codec.bytes * 8 {
        return None;
    }
    let mut words = [splat(0); 4];
    each_component!(component => {
        let field = codec.fields[component];
        if field.bits != 0 {
            let word = &mut words[field.offset as usize / 32 % 4];
            let raw = simd::and(encode_field(codec.numeric, field, texel[component])?, splat(field.mask()));
            *word = simd::or(*word, simd::shl(raw, splat(field.offset % 32)));
        }
    });
    Some(words)
}

/// One component's bits, or `None` for a format that lanes don't encode. The caller must mask off the bits
/// above the field.
#[inline(always)]
fn encode_field(numeric: Numeric, field: Field, value: Words) -> Option<Words> {
    Some(match (numeric, field.bits) {
        (Numeric::Uint | Numeric::Sint | Numeric::Sfloat, 32) => value,
        (Numeric::Sfloat, 16) => simd::f32_to_f16(value),
        (Numeric::Unorm, ..=16) => to_unorm(value, field.mask()),
        (Numeric::Uint, ..=16) => simd::min(value, splat(field.mask())),
        (Numeric::Sint, ..=16) => {
            let most = (field.mask() >> 1) as i32;
            Lanes::<i32>(value).max(Int::spread(&!most)).min(Int::spread(&most)).0
        }
        _ => return None,
    })
}

/// Adding 2²³ in a fused multiply-add rounds the exact product once, and leaves the integer in the low bits.
#[inline(always)]
fn to_unorm(value: Words, most: u32) -> Words {
    let clamped = Lanes::<f32>(value).max(Real::zero()).min(Real::spread(&1.0));
    clamped.fma(Real::spread(&(most as f32)), Real::spread(&8_388_608.0)).0
}
