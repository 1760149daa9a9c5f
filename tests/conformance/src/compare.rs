//! Comparing outputs with a driver's.

use shader_runtime::math::f16;

use crate::Result;
use crate::case::{Range, ValueKind};

impl ValueKind {
    fn size(self) -> usize {
        match self {
            Self::U8 | Self::Skip => 1,
            Self::F16 | Self::U16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    fn value(self, bytes: &[u8]) -> f64 {
        let bits = little_endian(bytes);
        match self {
            Self::F16 => f16::from_bits(bits as u16).into(),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
            Self::U8 | Self::U16 => bits as f64,
            Self::Skip => 0.0,
        }
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

/// Compares bytes exactly, except in `ranges`. The error gives the first wrong value.
pub fn compare(actual: &[u8], expected: &[u8], ranges: &[Range]) -> Result {
    if actual.len() != expected.len() {
        return Err(format!("there are {} bytes, but {} are expected", actual.len(), expected.len()));
    }
    let mut is_exact = vec![true; expected.len()];
    let mut wrong = Vec::new();
    for &Range { offset, count, kind, abs, rel } in ranges {
        let end = offset.saturating_add(count.saturating_mul(kind.size()));
        is_exact.get_mut(offset..end).ok_or(format!("the range at byte {offset} goes past the end"))?.fill(false);
        wrong.extend((offset..end).step_by(kind.size()).find_map(|at| {
            let [got, want] = [actual, expected].map(|bytes| kind.value(&bytes[at..at + kind.size()]));
            let tolerance = abs + rel * want.abs();
            let passes =
                got == want || got.is_nan() && want.is_nan() || want.is_finite() && (got - want).abs() <= tolerance;
            (!passes).then(|| (at, format!("{got:?}, expected {want:?} ± {tolerance:e}")))
        }));
    }
    if let Some(at) = (0..expected.len()).find(|&at| is_exact[at] && actual[at] != expected[at]) {
        let start = at / 4 * 4;
        let [got, want] = [actual, expected].map(|bytes| {
            let word = little_endian(&bytes[start..bytes.len().min(start + 4)]) as u32;
            format!("{word:#010x} ({}, {:?})", word as i32, f32::from_bits(word))
        });
        wrong.push((start, format!("{got}, expected {want}")));
    }
    wrong.into_iter().min().map_or(Ok(()), |(at, values)| Err(format!("byte {at}: {values}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(got: f32, want: f32) -> bool {
        let range = Range { offset: 0, count: 1, kind: ValueKind::F32, abs: 0.25, rel: 0.5 };
        compare(&got.to_le_bytes(), &want.to_le_bytes(), &[range]).is_ok()
    }

    #[test]
    fn floats_pass_within_their_tolerance() {
        assert!(passes(3.25, 2.0) && passes(-f32::NAN, f32::NAN) && passes(f32::INFINITY, f32::INFINITY));
        assert!(!passes(3.26, 2.0) && !passes(f32::NAN, 2.0) && !passes(2.0, f32::NAN) && !passes(2.0, f32::INFINITY));
    }

    #[test]
    fn other_bytes_must_be_equal() {
        let skip = [Range { offset: 0, count: 5, kind: ValueKind::Skip, abs: 0.0, rel: 0.0 }];
        assert_eq!(compare(&[1, 1, 1, 1, 1, 0], &[0; 6], &skip), Ok(()));
        assert!(compare(&[1, 1, 1, 1, 0, 1], &[0; 6], &skip).unwrap_err().starts_with("byte 4: 0x00000100 (256, "));
        assert!(compare(&[0; 5], &[0; 6], &[]).is_err());
    }
}
