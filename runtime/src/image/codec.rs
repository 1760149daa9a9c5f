//! Conversion between a texel's bits and its value (Vulkan: "Format Conversion" and "Texel Output
//! Format Conversion").

use half::f16;

use super::srgb::{SRGB_STEPS, SRGB8};
use super::{Format, TexelKind};
use crate::math::fma;

/// A texel's bytes, little-endian, padded with zeros.
pub(crate) type Words = [u32; 4];

/// A texel's value. Unsigned 64-bit components keep their bits in the `i64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// Of a normalized, scaled, floating-point or depth format.
    Float([f32; 4]),
    /// Of an integer or stencil format.
    Integer([i64; 4]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numeric {
    Unorm,
    Snorm,
    Uscaled,
    Sscaled,
    Uint,
    Sint,
    Ufloat,
    SharedExponent,
    Sfloat,
    Srgb,
}

/// Where one component lies. It has no bits if the format lacks it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) offset: u32,
    pub(crate) bits: u32,
}

/// The layout of one aspect of an uncompressed format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Codec {
    pub(crate) fields: [Field; 4],
    pub(crate) numeric: Numeric,
    /// The size of a whole texel, with all its aspects.
    pub(crate) bytes: usize,
}

pub(crate) static UNORM8: [f32; 256] = {
    let mut table = [0.0; 256];
    let mut i = 0;
    while i < 256 {
        table[i] = i as f32 / 255.0;
        i += 1;
    }
    table
};

impl Codec {
    /// The colour or depth aspect of `format`, or its stencil if it has nothing else.
    pub(crate) fn of(format: Format) -> Codec {
        let name = format.name();
        let mut components = Vec::new();
        let mut numeric = None;
        for part in name.split('_') {
            if part.as_bytes()[1].is_ascii_digit() {
                let letters = part.bytes().filter(u8::is_ascii_alphabetic);
                let widths = part.split(char::is_alphabetic).flat_map(str::parse::<u32>);
                components.extend(letters.zip(widths));
            } else {
                numeric = numeric.or(Numeric::named(part));
            }
        }
        // A packed format names its components from the highest bit down.
        if name.contains("_PACK") {
            components.reverse();
        }
        let mut numeric = numeric.expect("every format names its numeric type");
        let mut fields = [Field::default(); 4];
        let mut offset = 0;
        for (letter, bits) in components {
            let field = Field { offset, bits };
            match letter {
                b'R' | b'D' => fields[0] = field,
                b'S' if offset == 0 => fields[0] = field,
                b'G' => fields[1] = field,
                b'B' => fields[2] = field,
                b'A' => fields[3] = field,
                b'E' => numeric = Numeric::SharedExponent,
                _ => {}
            }
            offset += bits;
        }
        Codec { fields, numeric, bytes: offset as usize / 8 }
    }

    /// The stencil aspect of `format`, which is always its last byte.
    pub(crate) fn of_stencil(format: Format) -> Option<Codec> {
        format.name().ends_with("S8_UINT").then(|| {
            let bytes = Codec::of(format).bytes;
            let mut fields = [Field::default(); 4];
            fields[0] = Field { offset: bytes as u32 * 8 - 8, bits: 8 };
            Codec { fields, numeric: Numeric::Uint, bytes }
        })
    }

    /// The bytes of one texel as words.
    pub(crate) fn words(bytes: &[u8]) -> Words {
        let mut words = [[0; 4]; 4];
        words.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
        words.map(u32::from_le_bytes)
    }

    pub(crate) fn kind(&self) -> TexelKind {
        match (self.numeric, self.fields[0].bits) {
            (Numeric::Uint, 64) => TexelKind::Uint64,
            (Numeric::Sint, 64) => TexelKind::Int64,
            (Numeric::Uint, _) => TexelKind::Uint,
            (Numeric::Sint, _) => TexelKind::Int,
            _ => TexelKind::Float,
        }
    }

    pub(crate) fn has(&self, component: usize) -> bool {
        self.fields[component].bits != 0
    }

    /// The bits that these of red, green, blue and alpha take. With a shared exponent, each takes them all.
    pub(crate) fn mask(&self, components: [bool; 4]) -> Words {
        let mut mask = [0; 4];
        for (field, _) in self.fields.iter().zip(components).filter(|(field, is_in)| *is_in && field.bits != 0) {
            match (field.bits, self.numeric) {
                (64, _) => mask = [!0; 4],
                (_, Numeric::SharedExponent) => mask[0] = !0,
                _ => field.set(&mut mask, !0),
            }
        }
        mask
    }

    /// Whether a texel is one component of 32 or 64 bits, as atomics need.
    pub(crate) fn is_one_word(&self) -> bool {
        self.fields[0].bits >= 32 && self.fields[0].bits as usize == self.bytes * 8
    }

    /// Whether its components are normalized bytes.
    #[inline(always)]
    pub(crate) fn is_unorm8(&self) -> bool {
        matches!(self.numeric, Numeric::Unorm) && self.fields[0].bits == 8
    }

    /// The table that decodes red, green and blue, if a texel is four normalized bytes in RGBA order.
    pub(crate) fn rgba8_table(&self) -> Option<&'static [f32; 256]> {
        let rgba8 = [0, 8, 16, 24].map(|offset| Field { offset, bits: 8 });
        match self.numeric {
            Numeric::Unorm if self.fields == rgba8 => Some(&UNORM8),
            Numeric::Srgb if self.fields == rgba8 => Some(&SRGB8),
            _ => None,
        }
    }

    pub(crate) fn decode_floats(&self, words: &Words) -> [f32; 4] {
        [
            self.decode_float(words, 0),
            self.decode_float(words, 1),
            self.decode_float(words, 2),
            self.decode_float(words, 3),
        ]
    }

    #[inline]
    fn decode_float(&self, words: &Words, component: usize) -> f32 {
        let field = self.fields[component];
        if field.bits == 0 {
            return if component == 3 { 1.0 } else { 0.0 };
        }
        let raw = field.get(words);
        match self.numeric {
            Numeric::Srgb if component < 3 => SRGB8[raw as usize],
            Numeric::Unorm | Numeric::Srgb => raw as f32 / field.mask() as f32,
            Numeric::Snorm => (field.signed(raw) as f32 / (field.mask() >> 1) as f32).max(-1.0),
            Numeric::Uscaled | Numeric::Uint => raw as f32,
            Numeric::Sscaled | Numeric::Sint => field.signed(raw) as f32,
            Numeric::Sfloat if field.bits == 32 => f32::from_bits(raw),
            Numeric::Sfloat => f16::from_bits(raw as u16).to_f32(),
            // The 10- and 11-bit floats are halves without the sign and the lowest bits.
            Numeric::Ufloat => f16::from_bits((raw << (15 - field.bits)) as u16).to_f32(),
            Numeric::SharedExponent => raw as f32 * shared_exponent_unit(words[0] >> 27),
        }
    }

    pub(crate) fn decode_integers(&self, words: &Words) -> [i64; 4] {
        let mut texel = [0, 0, 0, 1];
        for (value, field) in texel.iter_mut().zip(self.fields) {
            *value = match field.bits {
                0 => continue,
                64 => i64::from(words[0]) | i64::from(words[1]) << 32,
                _ if self.numeric == Numeric::Sint => field.signed(field.get(words)).into(),
                _ => field.get(words).into(),
            };
        }
        texel
    }

    /// Replaces this aspect's bits in `words`.
    pub(crate) fn encode(&self, value: &Value, words: &mut Words) {
        match value {
            Value::Float(floats) if matches!(self.numeric, Numeric::SharedExponent) => {
                words[0] = encode_shared_exponent(floats);
            }
            // The commonest layout, spelled out for speed.
            Value::Float(floats) if self.is_unorm8() && self.bytes == 4 => {
                macro_rules! byte {
                    ($component:literal) => {
                        (to_unorm(floats[$component], 0xff) & 0xff) << self.fields[$component].offset
                    };
                }
                words[0] = byte!(0) | byte!(1) | byte!(2) | byte!(3);
            }
            Value::Integer([wide, ..]) if self.fields[0].bits == 64 => {
                (words[0], words[1]) = (*wide as u32, (wide >> 32) as u32);
            }
            _ => {
                for component in 0..4 {
                    let field = self.fields[component];
                    let raw = match value {
                        _ if field.bits == 0 => continue,
                        Value::Float(floats) => self.encode_float(floats[component], component),
                        Value::Integer(integers) => self.encode_integer(integers[component], field),
                    };
                    field.set(words, raw);
                }
            }
        }
    }

    #[inline]
    fn encode_float(&self, value: f32, component: usize) -> u32 {
        let field = self.fields[component];
        let max = f64::from(field.mask());
        let signed_max = f64::from(field.mask() >> 1);
        let wide = f64::from(value);
        match self.numeric {
            Numeric::Srgb if component < 3 => SRGB_STEPS.encode(value),
            Numeric::Unorm | Numeric::Srgb => to_unorm(value, field.mask()),
            Numeric::Snorm => round(wide * signed_max, -signed_max, signed_max),
            Numeric::Uscaled | Numeric::Uint => round(wide, 0.0, max),
            Numeric::Sscaled | Numeric::Sint => round(wide, -signed_max - 1.0, signed_max),
            Numeric::Sfloat if field.bits == 32 => value.to_bits(),
            Numeric::Sfloat => f16::from_f32(value).to_bits().into(),
            Numeric::Ufloat | Numeric::SharedExponent => encode_small_float(value, field.bits - 5),
        }
    }

    /// Vulkan leaves an integer that doesn't fit undefined. Here it saturates.
    fn encode_integer(&self, value: i64, field: Field) -> u32 {
        let max = i64::from(field.mask());
        match self.numeric {
            _ if field.bits == 32 => value as u32,
            Numeric::Sint => value.clamp(-max / 2 - 1, max / 2) as u32,
            _ => value.clamp(0, max) as u32,
        }
    }
}

impl Numeric {
    fn named(name: &str) -> Option<Numeric> {
        Some(match name {
            "UNORM" => Numeric::Unorm,
            "SNORM" => Numeric::Snorm,
            "USCALED" => Numeric::Uscaled,
            "SSCALED" => Numeric::Sscaled,
            "UINT" => Numeric::Uint,
            "SINT" => Numeric::Sint,
            "UFLOAT" => Numeric::Ufloat,
            "SFLOAT" => Numeric::Sfloat,
            "SRGB" => Numeric::Srgb,
            _ => return None,
        })
    }
}

impl Field {
    #[inline(always)]
    pub(crate) fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }

    #[inline(always)]
    fn get(self, words: &Words) -> u32 {
        words[(self.offset as usize / 32) & 3] >> (self.offset % 32) & self.mask()
    }

    #[inline(always)]
    fn set(self, words: &mut Words, raw: u32) {
        let word = &mut words[(self.offset as usize / 32) & 3];
        let shift = self.offset % 32;
        *word = *word & !(self.mask() << shift) | (raw & self.mask()) << shift;
    }

    #[inline(always)]
    fn signed(self, raw: u32) -> i32 {
        (raw << (32 - self.bits)) as i32 >> (32 - self.bits)
    }
}

/// The nearest of the steps from 0 to `most`, ties to even. NaN gives zero.
#[inline(always)]
pub(crate) fn to_unorm(value: f32, most: u32) -> u32 {
    (saturated(value) as f64 * most as f64 + SHIFTER).to_bits() as u32
}

/// The same for up to 16 bits, and quicker where the processor has a fused multiply-add. Adding 2²³ with that rounds
/// the exact product once, and leaves the integer in the low bits.
#[inline(always)]
pub(crate) fn to_unorm_fused(value: f32, most: u32) -> u32 {
    fma(saturated(value), most as f32, 8_388_608.0).to_bits() & most
}

#[inline(always)]
fn saturated(value: f32) -> f32 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < 1.0 { value } else { 1.0 }
}

/// Adding 1.5 * 2^52 leaves the rounded integer in the lowest bits, without a library call.
pub(crate) const SHIFTER: f64 = (3u64 << 51) as f64;

/// The nearest integer in `min..=max`, ties to even, in two's complement. NaN gives zero.
#[inline(always)]
fn round(value: f64, min: f64, max: f64) -> u32 {
    let clamped = match value {
        _ if value >= max => max,
        _ if value >= min => value,
        _ if value < min => min,
        _ => 0.0,
    };
    (clamped + SHIFTER).to_bits() as u32
}

/// An unsigned float with five bits of exponent, rounded to the nearest finite value.
fn encode_small_float(value: f32, mantissa_bits: u32) -> u32 {
    let infinity = 31 << mantissa_bits;
    if value.is_nan() {
        return infinity | 1 << (mantissa_bits - 1);
    } else if value == f32::INFINITY {
        return infinity;
    } else if value <= 0.0 {
        return 0;
    }
    let exponent = ((value.to_bits() >> 23) as i32 - 127).clamp(-14, 15);
    let steps = f64::from(value) * 2f64.powi(mantissa_bits as i32 - exponent);
    // `steps` includes the implicit leading 1, which carries into the exponent field. So the bias here is
    // 14, not 15.
    let bits = ((exponent + 14) as u32) << mantissa_bits;
    (bits + round(steps, 0.0, f64::from(infinity))).min(infinity - 1)
}

/// 2^(exponent - 24): the value of a nine-bit mantissa's lowest bit.
fn shared_exponent_unit(exponent: u32) -> f32 {
    f32::from_bits((exponent + 127 - 24) << 23)
}

/// Vulkan: "RGB to Shared Exponent Conversion".
fn encode_shared_exponent(texel: &[f32; 4]) -> u32 {
    let [red, green, blue, _] = texel.map(|c| if c > 0.0 { c.min(65408.0) } else { 0.0 });
    let largest = red.max(green).max(blue);
    let mantissa = |value: f32, exponent| (f64::from(value) / f64::from(shared_exponent_unit(exponent)) + 0.5) as u32;
    let mut exponent = (largest.to_bits() >> 23).saturating_sub(127 - 16);
    if mantissa(largest, exponent) == 512 {
        exponent += 1;
    }
    let [red, green, blue] = [red, green, blue].map(|value| mantissa(value, exponent));
    exponent << 27 | blue << 18 | green << 9 | red
}
