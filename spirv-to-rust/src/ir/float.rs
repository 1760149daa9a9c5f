//! The formats of floats. A width doesn't identify one: bfloat16 has as many bits as `f16`.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatKind {
    /// IEEE 754's binary16, and likewise the others.
    F16,
    F32,
    F64,
}

impl FloatKind {
    pub const fn bits(self) -> u8 {
        match self {
            FloatKind::F16 => 16,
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
        }
    }

    /// Whether Rust and C have it built in, with literals, operators and casts.
    pub const fn is_primitive(self) -> bool {
        match self {
            FloatKind::F16 => false,
            FloatKind::F32 | FloatKind::F64 => true,
        }
    }

    /// The bits of the significand, with the implicit one.
    const fn precision(self) -> u32 {
        match self {
            FloatKind::F16 => f16::MANTISSA_DIGITS,
            FloatKind::F32 => f32::MANTISSA_DIGITS,
            FloatKind::F64 => f64::MANTISSA_DIGITS,
        }
    }

    /// Every finite value is less than two to this power.
    pub const fn max_exponent(self) -> i32 {
        match self {
            FloatKind::F16 => f16::MAX_EXP,
            FloatKind::F32 => f32::MAX_EXP,
            FloatKind::F64 => f64::MAX_EXP,
        }
    }

    /// Whether it has every value of `other`.
    pub const fn contains(self, other: FloatKind) -> bool {
        self.precision() >= other.precision() && self.max_exponent() >= other.max_exponent()
    }

    /// The value that these bits stand for.
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            FloatKind::F16 => f16::from_bits(bits as u16).into(),
            FloatKind::F32 => f32::from_bits(bits as u32).into(),
            FloatKind::F64 => f64::from_bits(bits),
        }
    }

    /// The bits of the nearest value, with ties to even.
    pub fn encode(self, value: f64) -> u64 {
        match self {
            FloatKind::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            FloatKind::F32 => (value as f32).to_bits().into(),
            FloatKind::F64 => value.to_bits(),
        }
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
    use super::FloatKind::F16;

    #[test]
    fn a_half_is_rounded_once() {
        let rounded = |value| F16.decode(F16.encode(value));
        assert_eq!([2049.0, 2051.0, 65519.0].map(rounded), [2048.0, 2052.0, 65504.0]);
        assert_eq!([2049.0 + 1e-9, 2051.0 - 1e-9, -2049.0 - 1e-9].map(rounded), [2050.0, 2050.0, -2050.0]);
        assert_eq!([65520.0, 1e300, 1e-300].map(rounded), [f64::INFINITY, f64::INFINITY, 0.0]);
    }
}
