//! The formats of floats. A width doesn't identify one: bfloat16 has as many bits as `f16`.

use half::{bf16, f16};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatKind {
    /// IEEE 754's binary16, and likewise the next two.
    F16,
    F32,
    F64,
    /// The *small floats*, of SPV_KHR_bfloat16 and SPV_EXT_float8. They are only moved, converted, and compared
    /// for equality.
    BF16,
    E4M3,
    E5M2,
}

impl FloatKind {
    pub const fn bits(self) -> u8 {
        match self {
            FloatKind::E4M3 | FloatKind::E5M2 => 8,
            FloatKind::F16 | FloatKind::BF16 => 16,
            FloatKind::F32 => 32,
            FloatKind::F64 => 64,
        }
    }

    /// The name of the type in Rust, and in the names of C's helper functions.
    pub const fn name(self) -> &'static str {
        match self {
            FloatKind::F16 => "f16",
            FloatKind::F32 => "f32",
            FloatKind::F64 => "f64",
            FloatKind::BF16 => "bf16",
            FloatKind::E4M3 => "f8e4m3",
            FloatKind::E5M2 => "f8e5m2",
        }
    }

    /// Whether Rust and C have it built in, with literals, operators and casts.
    pub const fn is_primitive(self) -> bool {
        matches!(self, FloatKind::F32 | FloatKind::F64)
    }

    pub const fn is_small(self) -> bool {
        matches!(self, FloatKind::BF16 | FloatKind::E4M3 | FloatKind::E5M2)
    }

    /// The bits of the significand, with the implicit one.
    const fn precision(self) -> u32 {
        match self {
            FloatKind::F16 => f16::MANTISSA_DIGITS,
            FloatKind::F32 => f32::MANTISSA_DIGITS,
            FloatKind::F64 => f64::MANTISSA_DIGITS,
            FloatKind::BF16 => bf16::MANTISSA_DIGITS,
            FloatKind::E4M3 => 4,
            FloatKind::E5M2 => 3,
        }
    }

    /// The bits of the largest finite value. Those after them are an infinity, or for E4M3, which has none, a NaN.
    const fn largest_bits(self) -> u64 {
        let all = u64::MAX >> (65 - self.bits());
        if let FloatKind::E4M3 = self { all - 1 } else { all - (1 << (self.precision() - 1)) }
    }

    pub fn largest(self) -> f64 {
        self.decode(self.largest_bits())
    }

    pub fn least_normal(self) -> f64 {
        self.decode(1 << (self.precision() - 1))
    }

    /// Every finite value is less than two to this power.
    pub fn max_exponent(self) -> i32 {
        (self.largest().to_bits() >> 52) as i32 - 1022
    }

    /// Whether it has every value of `other`.
    pub fn contains(self, other: FloatKind) -> bool {
        self.precision() >= other.precision() && self.largest() >= other.largest()
    }

    /// The value that these bits stand for.
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            FloatKind::F16 => f16::from_bits(bits as u16).into(),
            FloatKind::F32 => f32::from_bits(bits as u32).into(),
            FloatKind::F64 => f64::from_bits(bits),
            FloatKind::BF16 => bf16::from_bits(bits as u16).into(),
            FloatKind::E4M3 if bits & 0x7f == 0x7f => f64::NAN,
            // An `f16` has one bit more of exponent, and so a bias that is greater by 8.
            FloatKind::E4M3 => FloatKind::F16.decode((bits & 0x80) << 8 | (bits & 0x7f) << 7) * 256.0,
            FloatKind::E5M2 => FloatKind::F16.decode(bits << 8),
        }
    }

    /// The bits of the nearest value, with ties to even. A bfloat16 is rounded to an `f32` first.
    pub fn encode(self, value: f64) -> u64 {
        match self {
            FloatKind::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            FloatKind::F32 => (value as f32).to_bits().into(),
            FloatKind::F64 => value.to_bits(),
            FloatKind::BF16 => bf16::from_f32(value as f32).to_bits().into(),
            FloatKind::E4M3 | FloatKind::E5M2 if value.is_nan() => 0x7f,
            FloatKind::E4M3 | FloatKind::E5M2 => {
                let (size, last) = (value.abs(), self.largest_bits());
                let is_passed = |&bits: &u64| {
                    let step = self.decode((bits + 1).min(last)) - self.decode(bits.min(last - 1));
                    let tie = self.decode(bits) + step / 2.0;
                    size > tie || size == tie && bits % 2 == 1
                };
                u64::from(value.is_sign_negative()) << 7 | (0..=last).take_while(is_passed).count() as u64
            }
        }
    }

    /// The value next to `value` toward zero.
    pub fn truncate(self, value: f64) -> f64 {
        let bits = self.encode(value);
        self.decode(bits - u64::from(self.decode(bits).abs() > value.abs()))
    }
}

/// An `f32` that rounds to any narrower format as `value` itself would. `f16::from_f64` rounds
/// twice, and so takes a value just above a tie for the tie.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    match f64::from(nearest).abs().partial_cmp(&value.abs()) {
        Some(std::cmp::Ordering::Less) => f32::from_bits(nearest.to_bits() | 1),
        Some(std::cmp::Ordering::Greater) => f32::from_bits((nearest.to_bits() - 1) | 1),
        Some(std::cmp::Ordering::Equal) | None => nearest,
    }
}

#[cfg(test)]
mod tests {
    use super::FloatKind::*;

    #[test]
    fn small_floats_have_their_formats() {
        assert_eq!([E4M3, E5M2, F16].map(|kind| kind.largest()), [448.0, 57344.0, 65504.0]);
        assert_eq!([E4M3, E5M2, BF16, F64].map(|kind| kind.max_exponent()), [9, 16, 128, 1024]);
        let ties = [17.0, 19.0, -1.0 / 1024.0, 3.0 / 1024.0, 464.0, 465.0];
        assert_eq!(ties.map(|value| E4M3.encode(value)), [0x58, 0x5a, 0x80, 0x02, 0x7e, 0x7f]);
        assert_eq!([61439.0, -61440.0].map(|value| E5M2.decode(E5M2.encode(value))), [57344.0, f64::NEG_INFINITY]);
    }

    #[test]
    fn a_half_is_rounded_once() {
        let rounded = |value| F16.decode(F16.encode(value));
        assert_eq!([2049.0, 2051.0, 65519.0].map(rounded), [2048.0, 2052.0, 65504.0]);
        assert_eq!([2049.0 + 1e-9, 2051.0 - 1e-9, -2049.0 - 1e-9].map(rounded), [2050.0, 2050.0, -2050.0]);
        assert_eq!([65520.0, 1e300, 1e-300].map(rounded), [f64::INFINITY, f64::INFINITY, 0.0]);
    }
}
