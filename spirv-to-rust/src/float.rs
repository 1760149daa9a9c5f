//! Floats of 16, 32 and 64 bits, held as their bits.
//!
//! `half` would do the first, but the macro's dependencies are built before all else in a user's
//! project, and it brings a derive macro with it.

const HALF_INFINITY: u64 = 0x7c00;
const HALF_NAN: u64 = 0x7e00;

/// The value of a float of `width` bits.
pub fn decode(width: u8, bits: u64) -> f64 {
    match width {
        16 => {
            let (exponent, fraction) = ((bits >> 10 & 0x1f) as i32, (bits & 0x3ff) as f64);
            let magnitude = match exponent {
                0 => fraction * 2f64.powi(-24),
                31 if fraction == 0.0 => f64::INFINITY,
                31 => f64::NAN,
                _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
            };
            if bits & 0x8000 == 0 { magnitude } else { -magnitude }
        }
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// The nearest float of `width` bits, ties to even.
pub fn encode(width: u8, value: f64) -> u64 {
    match width {
        16 if value.is_nan() => HALF_NAN,
        16 => {
            let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).clamp(-14, 16);
            let steps = (value.abs() * 2f64.powi(10 - exponent)).round_ties_even().min(4096.0) as u64;
            // A carry out of the fraction lands in the exponent, where it belongs.
            let magnitude = ((((exponent + 14) as u64) << 10) + steps).min(HALF_INFINITY);
            u64::from(value.is_sign_negative()) << 15 | magnitude
        }
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives_a_round_trip() {
        for bits in (0..=0xffff).filter(|bits| bits & 0x7fff <= HALF_INFINITY) {
            assert_eq!(encode(16, decode(16, bits)), bits);
        }
    }

    #[test]
    fn halves_round_to_even_and_overflow() {
        assert_eq!(decode(16, 0x3e00), 1.5);
        assert_eq!(decode(16, encode(16, 2049.0)), 2048.0);
        assert_eq!(decode(16, encode(16, 2051.0)), 2052.0);
        assert_eq!(decode(16, encode(16, 65519.0)), 65504.0);
        assert_eq!(encode(16, 65520.0), HALF_INFINITY);
        assert_eq!(encode(16, 1e300), HALF_INFINITY);
    }
}
