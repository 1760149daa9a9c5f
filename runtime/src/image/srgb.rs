//! The sRGB transfer functions, and tables of both for 8 bits.

use std::sync::LazyLock;

pub(crate) static SRGB8: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|i| srgb_to_linear(i as f64 / 255.0)));

pub(crate) fn srgb_to_linear(encoded: f64) -> f32 {
    if encoded <= 0.04045 { (encoded / 12.92) as f32 } else { ((encoded + 0.055) / 1.055).powf(2.4) as f32 }
}

pub(crate) fn linear_to_srgb(linear: f32) -> f64 {
    let linear = f64::from(linear);
    if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// Every value below this one, 2⁻¹³, is encoded as 0.
const LEAST: f32 = 1.0 / 8192.0;
/// A step has the floats that differ only in so many low bits. That is too few to span three bytes.
const STEP_BITS: u32 = 16;
const STEPS: usize = ((1.0_f32.to_bits() - LEAST.to_bits()) >> STEP_BITS) as usize;

pub(crate) static SRGB_STEPS: LazyLock<SrgbSteps> = LazyLock::new(SrgbSteps::new);

/// For each step, the byte of its first value, above [`STEP_BITS`] bits that carry into it when those of a value
/// with the next byte are added. It gives what rounding [`linear_to_srgb`] does, many times faster.
pub(crate) struct SrgbSteps([u32; STEPS.next_power_of_two()]);

fn rounded(linear: f32) -> u32 {
    (linear_to_srgb(linear) * 255.0).round_ties_even() as u32
}

impl SrgbSteps {
    fn new() -> Self {
        Self(std::array::from_fn(|step| {
            let first = LEAST.to_bits() + ((step.min(STEPS - 1) as u32) << STEP_BITS);
            let byte = rounded(f32::from_bits(first));
            let mut next = srgb_to_linear((f64::from(byte) + 0.5) / 255.0).next_down();
            while rounded(next) <= byte {
                next = next.next_up();
            }
            (byte << STEP_BITS) + (1_u32 << STEP_BITS).saturating_sub(next.to_bits() - first)
        }))
    }

    /// NaN gives zero.
    #[inline(always)]
    pub(crate) fn encode(&self, linear: f32) -> u32 {
        const MOST: f32 = 1.0_f32.next_down();
        let linear = if linear > LEAST { linear } else { LEAST };
        let linear = if linear < MOST { linear } else { MOST };
        let bits = linear.to_bits() - const { LEAST.to_bits() };
        (self.0[(bits >> STEP_BITS) as usize % const { STEPS.next_power_of_two() }] + bits % (1 << STEP_BITS))
            >> STEP_BITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_agrees_with_the_formula_around_every_border() {
        let starts = (0..=STEPS as u32).map(|step| f32::from_bits(LEAST.to_bits() + (step << STEP_BITS)));
        for border in starts.chain((0..255).map(|byte| srgb_to_linear((f64::from(byte) + 0.5) / 255.0))) {
            for linear in [border.next_down(), border, border.next_up()] {
                assert_eq!(SRGB_STEPS.encode(linear), rounded(linear), "{linear}");
            }
        }
        assert_eq!([f32::NAN, -1.0, 0.0, 7.0].map(|linear| SRGB_STEPS.encode(linear)), [0, 0, 0, 255]);
    }
}
