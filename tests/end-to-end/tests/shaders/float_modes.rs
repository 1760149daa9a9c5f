//! `RoundingModeRTZ` and `DenormFlushToZero`, against exact arithmetic in `f64`.

mod toward_zero {
    shader_runtime::include_shader!("shaders/language/toward_zero.comp.spv");
}
mod flushed {
    shader_runtime::include_shader!("shaders/language/flushed.comp.spv");
}

/// They lie between 1/8 and 2 in size, so that `f64` has every sum and product of two exactly.
fn operands() -> impl Iterator<Item = [f32; 3]> {
    let number = |seed: u32| {
        let hash = seed.wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b);
        f32::from_bits(hash & 0x81ff_ffff | 0x3e00_0000)
    };
    (0..500).map(move |row| [1, 2, 3].map(|column| number(3 * row + column)))
}

/// Drops all but the first 24 bits of a normal number.
fn truncated(exact: f64) -> f64 {
    f64::from_bits(exact.to_bits() & u64::MAX << 29)
}

#[test]
fn a_helper_rounds_toward_zero_as_its_entry_point_does() {
    let mut differs_from_nearest = 0;
    for [x, y, z] in operands() {
        let (a, b, c, bits) = (f64::from(x), f64::from(y), f64::from(z), i64::from(x.to_bits()));
        let scaled = a * 2f64.powi((bits % 64) as i32 - 32);
        let exact = [a + b, a - b, a * b, a * b + c, truncated(a * b) + c, a * b, scaled];
        let converted = [bits as f64, (bits * -0x10001) as f64, a * b];
        let expected = exact.into_iter().chain(converted).map(|it| truncated(it) as f32);
        assert_eq!(toward_zero::results(x, y, z).to_vec(), Vec::from_iter(expected), "{x}, {y}, {z}");
        differs_from_nearest += usize::from(toward_zero::results(x, y, z)[2] != x * y);
    }
    assert!(differs_from_nearest > 100);
    assert_eq!(toward_zero::results(f32::MAX, f32::MAX, 0.0)[..3], [f32::MAX, 0.0, f32::MAX]);
    assert_eq!(toward_zero::results(1.0, -1e-30, 0.0)[0], 1f32.next_down());
}

#[test]
fn a_helper_flushes_subnormals_as_its_entry_point_does() {
    let least = f32::MIN_POSITIVE;
    assert_eq!(flushed::results(1.5 * least, -least, 0.0)[..2], [0.0, 2.5 * least]);
    let halved = flushed::results(-least, 0.5, 0.0);
    assert_eq!([2, 3, 5, 6, 9].map(|at| halved[at].to_bits()), [(-0f32).to_bits(); 5]);
    assert_eq!(halved[4], 0.0);
}
