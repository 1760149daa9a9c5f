use shader_runtime::prelude::*;

fn message(assertion: fn()) -> String {
    *std::panic::catch_unwind(assertion).unwrap_err().downcast::<String>().unwrap()
}

#[test]
fn close_values_pass() {
    assert_close!(1.0_f32 / 3.0, 0.333_333);
    assert_close!(1.0, 1.0 + 1e-13);
    assert_close!(f32::NAN, f32::NAN);
    assert_close!(-1e-45_f32, 1e-45, ulps = 2);
    assert_close!(f16::ONE, f16::from_f32(1.001), ulps = 1,);
    assert_close!(Mat2::identity(), [[1.0, 0.01], [0.0, 1.0]], abs = 0.02);
    assert_close!(vec![vec2(1.0, 2.0)], &[vec2(1.0, 2.1)][..], rel = 0.1, abs = 0);
}

#[test]
fn a_failure_names_the_component_and_the_distance() {
    assert_eq!(
        message(|| assert_close!([vec2(1.0, 2.0)], [vec2(1.0, 2.5)], abs = 1e-3)),
        "`[vec2(1.0, 2.0)]` is not close to `[vec2(1.0, 2.5)]`
    actual: [(1.0, 2.0)]
  expected: [(1.0, 2.5)]
 tolerance: abs = 1e-3
  [0][1] is 2.0 instead of 2.5: off by abs 5.00e-1, rel 2.00e-1, 2097152 ulps"
    );
}

#[test]
fn far_values_fail() {
    assert!(message(|| assert_close!(1.0_f32, 1.000_000_4, ulps = 2, "case {}", 7)).starts_with("case 7\n"));
    assert!(message(|| assert_close!(f32::NAN, 0.0, abs = f64::INFINITY)).ends_with("NaN instead of 0.0"));
    assert!(message(|| assert_close!(f32::MAX, f32::INFINITY, ulps = 9)).ends_with("instead of inf"));
    assert!(message(|| assert_close!([1.0], [1.0, 2.0])).ends_with("1 elements instead of 2 elements"));
    assert!(message(|| assert_close!([1.0; 100], [2.0; 100])).ends_with("and 92 more"));
}
