//! `assert_portable`. Each shader has a twin, and the same test passes for both on the usual device.

use std::process::Command;

use shader_runtime::assert_portable;
use shader_runtime::prelude::*;

/// Includes a shader as a module whose function `run` dispatches it on some floats, and gives them back.
macro_rules! shader {
    ($module:ident, $name:ident, $($options:tt)+) => {
        mod $module {
            shader_runtime::include_shader!(concat!("shaders/portable/", stringify!($name), ".comp.spv"), $($options)+);

            pub fn run(floats: &[f32], options: &shader_runtime::Options) -> Vec<f32> {
                let data = shader_runtime::Buffer::<[f32]>::new(floats.to_vec());
                Shader { data: data.cast() }.dispatch_with([1, 1, 1], options);
                data.read()
            }
        }
    };
}

#[track_caller]
fn complaint(test: impl Fn()) -> String {
    test();
    crate::panic_of(|| assert_portable(test))
}

macro_rules! finds {
    ($($test:ident: $name:ident($($option:tt)+), $floats:expr, |$out:ident| $assertion:expr, $words:literal;)+) => {$(
        #[test]
        fn $test() {
            shader!(bug, $name, $($option)+, spec(BUG = true));
            shader!(fine, $name, $($option)+);
            let check = |$out: Vec<f32>| $assertion;
            assert_portable(|| check(fine::run(&$floats, &Options::new())));
            let complaint = complaint(|| check(bug::run(&$floats, &Options::new())));
            assert!(complaint.contains($words), "{complaint}");
        }
    )+};
}

/// Twice a matrix of 4 by 4 whose first row is ones, and room for a result.
const FIRST_ROW: [f32; 33] = {
    let (mut floats, mut column) = ([0.0; 33], 0);
    while column < 4 {
        (floats[column], floats[16 + column], column) = (1.0, 1.0, column + 1);
    }
    floats
};

finds! {
    the_floor_of_a_quotient: quotient(pedantic), [41.0, 41.0, 0.0], |out| assert_eq!(out[2], 1.0),
        "only the precision that Vulkan promises\n  at quotient.comp:9\n";
    the_sine_of_a_large_angle: sine(pedantic), [3000.0, 0.0], |out| assert_close!(out[1], 9000f32.sin(), abs = 0.01),
        "only the precision that Vulkan promises\n  at sine.comp:10\n";
    bits_in_a_subnormal: subnormal(pedantic), [7.0, 1.0, 0.0], |out| assert_eq!(out[2], 7.0),
        "if subnormals are flushed to zero\n  at subnormal.comp:9\n";
    a_product_that_is_not_precise: contraction(pedantic), [1.0], |out| assert_eq!(out[0], 0.0),
        "if products are fused with sums, or an `fma` is not\n  at contraction.comp:10\n";
    a_shader_that_assumes_32_lanes: lanes(pedantic), [0.0], |out| assert_eq!(out[0], 64.0),
        "with a subgroup size of 4\n  to repeat that run: SHADER_DEVICE='subgroup_size=4' cargo test portable::a_shader";
    a_shader_that_knows_who_holds_an_element: holders(pedantic), FIRST_ROW, |out| assert_eq!(out[32], 4.0),
        "if other invocations hold the elements of a cooperative matrix";
    unset_workgroup_memory: unset(checks(nan)), [0.0], |out| assert_eq!(out[0], 2.0),
        "if unset memory and inactive lanes hold 0xffffffff";
}

#[test]
fn a_result_that_depends_on_order() {
    shader!(bug, order, pedantic, spec(BUG = true));
    shader!(fine, order, pedantic);
    let check = |out: Vec<f32>| assert_eq!(out.into_iter().map(f32::to_bits).collect::<Vec<_>>(), [3, 0, 1, 2]);
    assert_portable(|| check(fine::run(&[0.0; 4], &Options::new())));
    let complaint = complaint(|| check(bug::run(&[0.0; 4], &Options::new())));
    assert!(complaint.contains("run in another order") && complaint.contains("right: [3, 0, 1, 2]"), "{complaint}");
}

#[test]
fn what_the_test_sets_is_not_varied_and_exact_shaders_are_named() {
    shader!(bug, lanes, strict, spec(BUG = true));
    assert_portable(|| assert_eq!(bug::run(&[0.0], &Options::new().subgroup_size(32)), [64.0]));
    let complaint = complaint(|| assert_eq!(bug::run(&[0.0], &Options::new().threads(2)), [64.0]));
    assert!(complaint.ends_with("the arithmetic of lanes.comp is not varied: add `pedantic` to the include_shader!"));
}

#[test]
fn the_variable_repeats_one_run() {
    shader!(bug, quotient, pedantic, spec(BUG = true));
    let test = || assert_eq!(bug::run(&[41.0, 41.0, 0.0], &Options::new())[2], 1.0);
    if std::env::var_os("SHADER_DEVICE").is_some() {
        return assert_portable(test);
    }
    let passes_on = |device: &str| {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.arg("the_variable_repeats_one_run").env("SHADER_DEVICE", device).output().unwrap().status.success()
    };
    let complaint = complaint(test);
    assert!(!passes_on(complaint.split("SHADER_DEVICE='").nth(1).unwrap().split('\'').next().unwrap()));
    assert!(passes_on("precision=low;at=quotient.comp:8"));
}
