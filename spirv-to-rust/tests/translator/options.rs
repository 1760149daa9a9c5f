//! What specialization constants and `enable` change about a translation.

use crate::fixture;
use spirv_to_rust::{Extension, Translator};

fn listing(translator: Translator, module: &str) -> String {
    translator.translate_file(fixture(module)).unwrap().list()
}

#[test]
fn two_names_of_one_spec_id_must_agree() {
    let width = |second| {
        let translator = Translator::new().spec("WIDTH", 8).spec("SPEC0", second);
        translator.translate_file(fixture("specialization/width.comp.spv")).map(|translation| translation.list())
    };
    assert!(width(8).unwrap().contains("local size [8, 1, 1]"));
    assert!(width(4).unwrap_err().to_string().contains("`WIDTH` has set SpecId 0 to another value"));
}

#[test]
fn an_array_without_a_length_names_the_constants_to_set() {
    let listed = listing(Translator::new(), "specialization/tile.comp.spv");
    assert!(listed.contains("in `part`, an array has the length 0, with DEPTH = 8, PARTS = 16: set"), "{listed}");
    assert!(listed.contains("fn twice(x: f32) -> f32") && listed.contains("local size [4, 2, 1]"), "{listed}");
}

#[test]
fn what_an_extension_would_add_is_left_out_and_names_its_option() {
    let module = "extensions/hit.rchit.spv";
    assert!(listing(Translator::new(), module).contains("needs the option `enable(ray_tracing)`"));
    assert!(listing(Translator::new().enable(Extension::Bfloat16), module).contains("`enable(ray_tracing)`"));
    let enabled = listing(Translator::new().enable(Extension::RayTracing), module);
    assert!(enabled.contains("input.weights: Vec2") && !enabled.contains("enable("), "{enabled}");
    assert_eq!(listing(Translator::new().enable_all(), module), enabled);
}

#[test]
fn the_listing_says_when_naga_has_flipped_y() {
    assert!(listing(Translator::new(), "stages/up.wgsl.spv").contains("`naga --keep-coordinate-space`"));
    assert!(!listing(Translator::new(), "discard/slope.wgsl.spv").contains("--keep-coordinate-space"));
}
