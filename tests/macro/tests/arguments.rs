//! The ways to write the arguments of `include_shader!`.

use shader_runtime::include_shader;

/// What the shader's function `answer` returns, when it is included with these arguments.
macro_rules! answer {
    ($($arguments:tt)*) => {{
        include_shader!($($arguments)*);
        answer()
    }};
}

#[test]
fn a_path_is_any_string_literal() {
    assert_eq!(answer!(r#"shaders/two.comp.spv"#), 2);
    assert_eq!(answer!("shaders\x2f\u{74}wo.comp.spv"), 2);
    assert_eq!(
        answer!(
            "shaders/\
             two.comp.spv"
        ),
        2
    );
}

#[test]
fn a_path_may_be_built_by_macros() {
    assert_eq!(answer!(concat!(env!("OUT_DIR"), "/built.spv"), spec(SCALE = 7)), 7);
    assert_eq!(answer!(std::concat!(env!("CARGO_MANIFEST_DIR"), r"/shaders/", "two.comp.spv")), 2);
    assert_eq!(answer!(::core::concat![env! { "SHADERS", "a message" }, "/", stringify!(two), ".comp.spv",]), 2);
}

#[test]
fn a_constant_has_a_name_or_an_id_and_any_literal() {
    assert_eq!(answer!("shaders/constants.comp.spv", spec(OFFSET = -3, GAIN = -2.5e-1, type = true)), -3.25);
    assert_eq!(answer!("shaders/constants.comp.spv", spec("OFFSET" = 0x1_0, 1 = 0.5f32, r#type = true)), 16.5);
    assert_eq!(answer!("shaders/constants.comp.spv", spec(r"OFFSET" = -7i32, GAIN = 2., 2 = true)), -5.0);
    assert_eq!(answer!("shaders/constants.comp.spv", spec_bits(1 = 0x3fc0_0000, 0x2 = 1)), 1.5);
}

#[test]
fn a_list_has_any_brackets_and_may_end_with_a_comma() {
    assert_eq!(answer!("shaders/two.comp.spv",), 2);
    assert_eq!(answer!("shaders/two.comp.spv", spec[SCALE = 3,], checks { nan, }, enable(), step = rust,), 6);
}

#[test]
fn arguments_may_be_fragments_of_another_macro() {
    macro_rules! by_parts {
        ($file:literal, $stem:ident, $name:ident, $value:literal, $limit:expr) => {
            answer!(concat!($file, stringify!($stem), ".comp.spv"), spec($name = $value, 2 = true), loop_limit = $limit)
        };
    }
    macro_rules! whole {
        ($path:expr, $first:expr, $second:meta) => {
            answer!($path, $first, $second)
        };
    }
    assert_eq!(by_parts!("shaders/", constants, GAIN, -1.5, 1_000), -1.5);
    assert_eq!(whole!(concat!("shaders/", "constants.comp.spv"), spec(OFFSET = -4), spec(r#type = true)), -4.0);
}
