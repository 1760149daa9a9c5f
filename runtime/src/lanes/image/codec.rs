//! Between a texel's words and its four components, for the common formats.

use super::{Int, Real};
use crate::image::codec::{Field, Numeric};
use crate::image::filter::div_255;
use crate::image::srgb::SRGB8;
use crate::image::view::View;
use crate::image::{Format, Swizzle, blocks};
use crate::lanes::simd::{self, Words, splat};
use crate::lanes::value::{Lanes, Varied};
use crate::math::traits::{Float, Number};

#[inline(always)]
pub(super) fn decodes(view: &View) -> bool {
    view.codec.numeric != Numeric::SharedExponent && view.codec.fields[0].bits <= 32
}

#[inline(always)]
pub(super) fn unorm8(byte: Words) -> Real {
    div_255(Lanes(simd::i32_to_f32(byte)))
}

#[inline(always)]
pub(super) fn look_up(table: &[f32; 256], byte: Words) -> Real {
    Lanes(simd::look_up(table, byte))
}

#[inline(always)]
fn one(view: &View) -> Words {
    splat(if view.derived.is_float { 1.0_f32.to_bits() } else { 1 })
}

/// The bits of four floats or integers. The view must be one that it [`decodes`].
#[inline(always)]
pub(super) fn decode(view: &View, words: &[Words; 4]) -> [Words; 4] {
    let mut texel = [splat(0), splat(0), splat(0), one(view)];
    if is_rgba8_unorm(view) {
        for (component, value) in (0..).zip(&mut texel) {
            *value = unorm8(simd::and(simd::shr(words[0], splat(8 * component)), splat(0xff))).0;
        }
        return texel;
    }
    for (component, (value, &field)) in texel.iter_mut().zip(&view.codec.fields).enumerate() {
        if field.bits == 0 {
            continue;
        }
        let unused_bits = splat(32 - field.bits);
        let raised = simd::shl(words[field.offset as usize / 32 % 4], splat(32 - field.bits - field.offset % 32));
        let (raw, signed) = (simd::shr(raised, unused_bits), simd::shr_signed(raised, unused_bits));
        let real = |integer| -> Real { Lanes(simd::i32_to_f32(integer)) };
        *value = match view.codec.numeric {
            Numeric::Srgb if component < 3 => look_up(&SRGB8, raw).0,
            Numeric::Unorm | Numeric::Srgb if field.bits == 8 => unorm8(raw).0,
            Numeric::Unorm | Numeric::Srgb => (real(raw) / field.mask() as f32).0,
            Numeric::Snorm => (real(signed) / (field.mask() >> 1) as f32).max(Real::spread(&-1.0)).0,
            Numeric::Uscaled => real(raw).0,
            Numeric::Sscaled => real(signed).0,
            Numeric::Sint => signed,
            Numeric::Sfloat if field.bits == 16 => simd::f16_to_f32(raw),
            Numeric::Ufloat => simd::f16_to_f32(simd::shl(raw, splat(15 - field.bits))),
            Numeric::Uint | Numeric::Sfloat | Numeric::SharedExponent => raw,
        };
    }
    texel
}

#[inline(always)]
pub(super) fn swizzled(view: &View, texel: [Words; 4]) -> [Words; 4] {
    let Some(swizzle): Option<[Swizzle; 4]> = view.swizzle else { return texel };
    let sources = [texel[0], texel[1], texel[2], texel[3], splat(0), one(view)];
    swizzle.map(|source| sources[source as usize])
}

/// A texel's words, if the format is a common one and the view covers all its bits.
#[inline(always)]
pub(super) fn encode(view: &View, texel: [Words; 4]) -> Option<[Words; 4]> {
    if is_rgba8_unorm(view) {
        let mut word = splat(0);
        for (component, value) in (0..).zip(texel) {
            word = simd::or(word, simd::shl(simd::and(to_unorm(value, 0xff), splat(0xff)), splat(8 * component)));
        }
        return Some([word; 4]);
    }
    let codec = &view.codec;
    let covered: u32 = codec.fields.iter().map(|field| field.bits).sum();
    if covered as usize != codec.bytes * 8 || blocks::layout(view.format).is_some() {
        return None;
    }
    let mut words = [splat(0); 4];
    for (&value, &field) in texel.iter().zip(&codec.fields) {
        if field.bits != 0 {
            let word = &mut words[field.offset as usize / 32 % 4];
            let raw = simd::and(encode_field(codec.numeric, field, value)?, splat(field.mask()));
            *word = simd::or(*word, simd::shl(raw, splat(field.offset % 32)));
        }
    }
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

/// Whether it is the commonest format, which has code of its own.
#[inline(always)]
fn is_rgba8_unorm(view: &View) -> bool {
    view.format == Format::R8G8B8A8Unorm
}
