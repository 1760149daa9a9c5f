//! The error of the `f32` transcendentals against std's in `f64`. `docs/numbers.md` lists the bounds.

use shader_runtime::math::*;

type Unary = (&'static str, fn(f32) -> f32, fn(f64) -> f64, f64);

const UNARY: [Unary; 16] = [
    // With MinGW, std's `sin` and `cos` are wrong for large angles.
    ("sin", sin, libm::sin, 2.5),
    ("cos", cos, libm::cos, 2.5),
    ("tan", tan, f64::tan, 4.5),
    ("asin", asin, f64::asin, 2.5),
    ("acos", acos, f64::acos, 1.5),
    ("atan", atan, f64::atan, 2.5),
    ("sinh", sinh, f64::sinh, 0.52),
    ("cosh", cosh, f64::cosh, 0.52),
    ("tanh", tanh, f64::tanh, 0.52),
    ("asinh", asinh, f64::asinh, 0.52),
    ("acosh", acosh, f64::acosh, 0.52),
    ("atanh", atanh, f64::atanh, 0.52),
    ("exp", exp, f64::exp, 1.5),
    ("exp2", exp2, f64::exp2, 1.5),
    ("log", log, f64::ln, 1.5),
    ("log2", log2, f64::log2, 2.0),
];

const SPECIAL: [f32; 12] =
    [0.0, 1e-45, 1e-40, f32::MIN_POSITIVE, 0.5, 1.0, 2.0, 3.0, 1e10, f32::MAX, f32::INFINITY, f32::NAN];

fn special() -> impl Iterator<Item = f32> + Clone {
    SPECIAL.into_iter().flat_map(|x| [x, -x])
}

/// In units of the last place. NaN, infinities and the sign must agree.
fn error(actual: f32, exact: f64) -> f64 {
    let nearest = exact as f32;
    if nearest.is_nan() || actual.is_nan() {
        return if nearest.is_nan() == actual.is_nan() { 0.0 } else { f64::INFINITY };
    }
    if actual.is_sign_negative() != nearest.is_sign_negative() {
        return f64::INFINITY;
    }
    if nearest.is_infinite() && actual == nearest {
        return 0.0;
    }
    let size = nearest.abs().min(f32::MAX.next_down());
    (f64::from(actual) - exact).abs() / f64::from(size.next_up() - size)
}

fn check_unary(stride: usize) {
    let mut failed = false;
    for (name, ours, exact, bound) in UNARY {
        let inputs = (0..=u32::MAX).step_by(stride).map(f32::from_bits).chain(special());
        let (worst, at) =
            inputs.map(|x| (error(ours(x), exact(x.into())), x)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        println!("{name}: {worst:.3} ulps at {at:e}, bound {bound}");
        failed |= worst > bound;
    }
    assert!(!failed);
}

#[test]
fn errors_are_bounded_over_the_whole_range() {
    check_unary(40_009);
}

#[test]
#[ignore = "needs a release build and a minute"]
fn errors_are_bounded_on_a_fine_grid() {
    check_unary(61);
}

#[test]
fn pow_and_atan2_are_bounded() {
    let spread = |stride| (0..=u32::MAX).step_by(stride).map(f32::from_bits).chain(special());
    let moderate = (-150..150).map(|step| step as f32 * 0.37);
    for x in spread(9_999_991).chain((1..100).map(|step| 0.95 + step as f32 * 1e-3)) {
        for y in spread(29_999_999).chain(moderate.clone()) {
            let (wide_x, wide_y) = (f64::from(x), f64::from(y));
            assert!(error(atan2(y, x), wide_y.atan2(wide_x)) <= 2.5, "atan2({y:e}, {x:e})");
            // C makes an exception of -∞ to a fractional power.
            let exact = if x < 0.0 && y.trunc() != y { f64::NAN } else { wide_x.powf(wide_y) };
            assert!(error(pow(x, y), exact) <= 0.52, "pow({x:e}, {y:e})");
        }
    }
}

#[test]
fn sines_stay_within_one() {
    let near_a_peak = (1.56_f32.to_bits()..1.58_f32.to_bits()).map(f32::from_bits);
    assert_eq!(near_a_peak.map(sin).fold(0.0, f32::max), 1.0);
}

#[test]
fn round_numbers_are_exact() {
    assert_eq!((cos(0.0_f32), sin(std::f32::consts::FRAC_PI_2), cos(std::f32::consts::PI)), (1.0, 1.0, -1.0));
    assert_eq!((exp(0.0_f32), log(1.0_f32), acos(1.0_f32)), (1.0, 0.0, 0.0));
    assert_eq!(pow(vec4(3.0, 10.0, -2.0, 81.0), vec4(2.0, 7.0, 3.0, 0.5)), vec4(9.0, 1e7, -8.0, 9.0));
    for n in -149..128 {
        assert_eq!(log2(exp2(n as f32)), n as f32);
    }
}
