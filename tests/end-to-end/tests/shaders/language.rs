//! Control flow and arithmetic, through free functions.

use shader_runtime::prelude::*;

mod control {
    shader_runtime::include_shader!("shaders/language/control.comp.spv");
}
mod many_loops {
    shader_runtime::include_shader!("shaders/language/many_loops.comp.spv");
}
mod phis {
    shader_runtime::include_shader!("shaders/language/phis.spv");
}
mod numbers {
    shader_runtime::include_shader!("shaders/language/numbers.comp.spv");
}
mod trace {
    shader_runtime::include_shader!("shaders/language/trace.comp.spv", spec(MAX_STEPS = 2i32));
}

#[test]
fn loops_are_left_by_continue_and_return() {
    assert_eq!([control::first_multiple(7, 30), control::first_multiple(60, 60)], [35, -1]);
    assert_eq!([control::collatz_steps(6), control::collatz_steps(27)], [8, 111]);
}

#[test]
fn very_many_loops_of_each_shape_run_to_their_ends() {
    for n in [1, 2, 9] {
        let round = (0..n).filter(|i| i % 2 == 0).sum::<u32>() + 100 * n + 3 * n;
        assert_eq!(many_loops::total(n), (12 * round).next_multiple_of(64));
    }
}

#[test]
fn cases_fall_through_and_so_does_the_default() {
    assert_eq!([0, 1, 2, -2, 9].map(control::fall_through), [123, 3, 4, 4, 23]);
}

#[test]
fn side_effects_keep_their_order() {
    let inputs = [(true, true), (true, false), (false, true)];
    assert_eq!(inputs.map(|(a, b)| control::short_circuit(a, b)), [21, 30, 20]);
    // 1 × 10 + 2, and then 1 + 7 + 7.
    assert_eq!(control::left_to_right(1), 1215);
    assert_eq!(phis::unread_call(10), 13);
}

#[test]
fn only_parameters_whose_changes_are_seen_are_references() {
    let (mut quotient, mut rest) = (0, 0);
    control::divide(17, 5, &mut quotient, &mut rest);
    assert_eq!((quotient, rest), (3, 2));
}

#[test]
fn overloads_are_told_apart_by_their_types() {
    assert_eq!((control::twice_f32(1.5), control::twice_vec2(vec2(1.0, 2.0))), (3.0, vec2(2.0, 4.0)));
}

#[test]
fn phis_change_all_at_once() {
    assert_eq!([0, 1, 2, 10].map(phis::fibonacci), [0, 1, 1, 55]);
}

#[test]
fn a_switch_compares_all_64_bits() {
    assert_eq!([7, 0x1_0000_0007, 0x2_0000_0007].map(phis::wide_switch), [1, 2, 0]);
}

#[test]
fn values_and_pointers_outlive_their_loop() {
    assert_eq!([0, 10].map(phis::last_square), [0, 16]);
}

#[test]
fn integers_wrap_at_their_width() {
    assert_eq!(numbers::wrap_bytes(i8vec2(64, -128)), i8vec2(-127, 1));
    assert_eq!(numbers::wrap_long((1 << 32) + 1), (1 << 33) + 1);
    assert_eq!(numbers::wide(u32::MAX, 3), uvec4(2, 1, u32::MAX - 2, 2));
    assert_eq!(numbers::field(0x0f00, 8, 4), -1);
}

#[test]
fn halves_round_after_each_step() {
    assert_eq!(numbers::add_twice(f16::from_f32(2048.0), f16::ONE), f16::from_f32(2048.0));
}

#[test]
fn undefined_results_are_the_documented_ones() {
    assert_eq!(numbers::divide_and_shift(-7, 2), ivec3(-3, 1, -2));
    assert_eq!(numbers::divide_and_shift(5, 0), ivec3(-1, 5, 5));
    assert_eq!(numbers::divide_and_shift(i32::MIN, -1), ivec3(i32::MIN, 0, -1));
    assert_eq!([-1e20, f32::NAN].map(numbers::to_integers), [uvec2(1 << 31, 0), uvec2(0, 0)]);
}

#[test]
fn matrices_are_columns() {
    let m: Mat3x2 = [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]].into();
    assert_eq!(numbers::transform(m, vec3(1.0, 10.0, 100.0)), vec2(531.0, 642.0));
    assert_eq!(numbers::transform_row(vec2(1.0, 10.0), m), vec3(21.0, 43.0, 65.0));
}

#[test]
fn integer_dot_products_widen_and_saturate() {
    let dots = numbers::dots(i8vec4(-128, 2, 0, 0), u8vec4(255, 1, 9, 9), i32::MAX - 1);
    assert_eq!(dots, ivec3(128 * 128 + 4, -128 * 255 + 2, i32::MAX));
}

#[test]
fn floats_split_and_unpack() {
    assert_eq!(numbers::split(-48.0), dvec2(-0.75, 6.0));
    assert_eq!(numbers::unpack_signed(0x7fff_8000), vec2(-1.0, 1.0));
}

#[test]
fn a_specialization_constant_bounds_a_loop() {
    let shader = trace::Shader { scene: trace::Scene { sphere: vec4(0.0, 0.0, 5.0, 1.0) }, ..Default::default() };
    let march = |direction| {
        let mut depth = 0.0;
        (shader.invocation().march(trace::Ray { origin: Vec3::splat(0.0), direction }, &mut depth), depth)
    };
    assert_eq!(trace::MAX_STEPS, 2);
    assert_eq!([march(vec3(0.0, 0.0, 1.0)), march(vec3(0.0, 0.0, -1.0))], [(true, 4.0), (false, 12.0)]);
}
