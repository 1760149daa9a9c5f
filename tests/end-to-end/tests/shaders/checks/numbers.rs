//! Undefined results, NaNs, and `mediump` at 16 bits, in helpers that are called alone.

use super::*;

mod unchecked {
    shader_runtime::include_shader!("shaders/checks/numbers.comp.spv");
}
mod undefined {
    shader_runtime::include_shader!("shaders/checks/numbers.comp.spv", checks(undefined));
}
mod nan {
    shader_runtime::include_shader!("shaders/checks/numbers.comp.spv", checks(nan));
}
mod desktop {
    shader_runtime::include_shader!("shaders/checks/mediump.frag.spv");
}
mod phone {
    shader_runtime::include_shader!("shaders/checks/mediump.frag.spv", relaxed_precision);
}
mod strict_phone {
    shader_runtime::include_shader!("shaders/checks/mediump.frag.spv", relaxed_precision, strict);
}

/// `helper(arguments that are fine) (arguments that aren't) => "part of the report"`.
macro_rules! assert_trips {
    ($module:ident, $check:expr, $($helper:ident $fine:tt $bad:tt => $words:literal;)+) => {$(
        assert_eq!($module::$helper $fine, unchecked::$helper $fine);
        unchecked::$helper $bad;
        let text = report($check, || $module::$helper $bad);
        assert!(text.contains($words), "{text}");
    )+};
}

#[test]
fn undefined_results_are_reported_with_their_operands() {
    assert_trips! { undefined, Check::Undefined,
        quotient(7, -1) (7, 0) => "numbers.comp:4: undefined result: `7 / 0` divides by zero";
        quotient(i32::MIN, 1) (i32::MIN, -1) => "`-2147483648 / -1` overflows";
        remainders(uvec2(3, 4), 2) (uvec2(3, 4), 0) => "divides by zero";
        shifted(1, 31) (1, 32) => "`1 << 32` shifts by the width of the type or more";
        shifted_byte(200, 7) (200, 256) => "shifts by the width";
        shifted_byte(200, 0) (200, -1) => "shifts by the width";
        field(9, 0, 32) (9, 1, 32) => "`bit_field_extract(9, 1, 32)` reaches past";
        field(9, 32, 0) (9, -1, 2) => "reaches past";
        power(0.0, 2.0) (-1.5, 2.0) => "`pow(-1.5, 2.0)` has a negative base";
        power(0.5, 0.0) (0.0, 0.0) => "raises zero";
        root(-0.0) (-0.25) => "`sqrt(-0.25)` has a negative operand";
        logarithm(1e-30) (0.0) => "isn't positive";
        angle(-1.0) (1.000_000_1) => "beyond ±1";
        bearing(0.0, 1.0) (0.0, 0.0) => "no direction";
        clamped(1.0, 1.0) (1.0, 0.0) => "`clamp(0.5, 1.0, 0.0)` has its bounds inverted";
        eased(0.0, 1.0) (1.0, 1.0) => "edges";
        scaled(128) (129) => "exponent";
        whole(-2147483648.0) (2147483648.0) => "`2147483600.0 as i32` is out of the integer's range";
        whole(0.5) (f32::NAN) => "`NaN as i32`";
        naturals(vec2(-0.9, 4e9)) (vec2(1.0, -1.0)) => "as u32`";
        direction(vec3(0.0, 0.0, 2.0)) (Vec3::splat(0.0)) => "no direction";
        undone([[1.0, 2.0], [3.0, 4.0]].into()) ([[1.0, 2.0], [2.0, 4.0]].into()) => "singular";
    }
}

#[test]
fn the_first_operation_to_leave_the_finite_numbers_is_reported() {
    assert_trips! { nan, Check::Nan,
        falloff(2.0) (0.0) => "numbers.comp:24: NaN or infinity in `light`: `1.0 / 0.0` gives inf";
        falloff(1e19) (1e20) => "numbers.comp:23: NaN or infinity in `squared`: `1e20 * 1e20` gives inf";
        root(4.0) (-4.0) => "`sqrt(-4.0)` gives NaN";
        direction(vec3(0.0, 0.0, 2.0)) (Vec3::splat(0.0)) => "`normalize(";
        twice([[1e19, 0.0], [0.0, 1.0]].into()) ([[1.0, 0.0], [0.0, 1e20]].into()) => "inf";
        halved(65504.0) (65520.0) => "`65520.0 as f16` gives inf at 16 bits";
    }
    assert!(nan::falloff(f32::NAN).is_nan(), "a NaN that comes in is passed on");
}

#[test]
fn options_switch_a_compiled_check_off() {
    assert_eq!(Options::new().disable(Check::Undefined).scope(|| undefined::quotient(7, 0)), -1);
    assert_eq!(Options::new().unchecked().scope(|| nan::falloff(0.0)), f32::INFINITY);
}

#[test]
fn relaxed_precision_overflows_and_rounds_as_a_phone_does() {
    assert_eq!((desktop::square(300.0), phone::square(300.0)), (90000.0, f32::INFINITY));
    assert_eq!((desktop::advance(2048.0, 0.5), phone::advance(2048.0, 0.5)), (2048.5, 2048.0));
    assert_eq!((desktop::magnitude(vec2(300.0, 0.0)), phone::magnitude(vec2(300.0, 0.0))), (300.0, f32::INFINITY));
    assert_eq!((desktop::product(200, 200), phone::product(200, 200)), (40000, -25536));
    assert_eq!(phone::turned([[0.0, 1.0], [-1.0, 0.0]].into(), vec2(2049.0, 1.0)), vec2(-1.0, 2048.0));

    let shown = phone::Shader::default().run(phone::Input { time: 4097.0 }).unwrap().shown;
    assert_eq!(shown, 4096.0);
}

#[test]
fn relaxed_precision_leaves_highp_alone() {
    assert_eq!(phone::square_highp(300.0), 90000.0);
    assert_eq!(phone::bits(-1), 32);
}

#[test]
fn strict_names_the_operation_that_overflows_at_16_bits() {
    assert_eq!(strict_phone::square(255.0), 65024.0);
    let report = report(Check::Nan, || strict_phone::square(256.0));
    assert_eq!(report, "mediump.frag:7: NaN or infinity: `256.0 * 256.0` gives inf at 16 bits");
}
