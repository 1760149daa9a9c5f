//! Comparing outputs of which only the bytes are known.

use conformance::Result;

/// The share of a driver's words that may be far from ours. Drivers fuse and reorder arithmetic,
/// which tips a few invocations into another branch.
const STRAY_SHARE: f64 = 0.01;

/// Scalar code and lanes must agree to the bit, except in the payloads of NaNs.
pub fn same(output: &[u8], reference: &[u8]) -> Result {
    match count(output, reference, |a, b| a != b && !(float(a).is_nan() && float(b).is_nan()))? {
        0 => Ok(()),
        wrong => Err(format!("{wrong} words differ from those of scalar code on one thread")),
    }
}

/// A word's type is unknown, so it passes if it is close as the four bytes of a texel, as a small integer or as a float.
pub fn close(output: &[u8], reference: &[u8]) -> Result {
    let is_close = |a: [u8; 4], b: [u8; 4]| {
        let (x, y) = (float(a), float(b));
        let are_floats = x.is_normal() || y.is_normal();
        a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 2)
            || x.is_nan() && y.is_nan()
            || are_floats && (x - y).abs() <= 0.01 * (1.0 + y.abs())
    };
    match count(output, reference, |a, b| !is_close(a, b))? {
        stray if stray as f64 <= STRAY_SHARE * (reference.len() / 4) as f64 => Ok(()),
        stray => Err(format!("{stray} of {} words are far from those of scalar code", reference.len() / 4)),
    }
}

fn float(word: [u8; 4]) -> f32 {
    f32::from_le_bytes(word)
}

fn count(output: &[u8], reference: &[u8], test: impl Fn([u8; 4], [u8; 4]) -> bool) -> Result<usize> {
    if output.len() != reference.len() {
        return Err(format!("the output has {} bytes, not {}", output.len(), reference.len()));
    }
    Ok(output.as_chunks().0.iter().zip(reference.as_chunks().0).filter(|(a, b)| test(**a, **b)).count())
}
