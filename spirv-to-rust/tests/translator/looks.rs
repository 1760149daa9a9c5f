//! Snapshots of what people read. `INSTA_UPDATE=always cargo test` renews them.

use crate::fixture;
use spirv_to_rust::{Translation, Translator};

fn translate(name: &str) -> Translation {
    Translator::new().translate_file(fixture(name)).unwrap()
}

#[test]
fn a_whole_module() {
    insta::assert_snapshot!(translate("language/trace.comp.spv").rust());
}

#[test]
fn a_whole_module_in_c() {
    let c = translate("language/trace.comp.spv").c(None).unwrap();
    // The last file is the support header, which is the same for every shader.
    insta::assert_snapshot!(c.files().take(2).map(|(name, text)| format!("/* {name} */\n{text}")).collect::<String>());
}

#[test]
fn lanes() {
    let code = Translator::new().lanes(true).translate_file(fixture("language/trace.comp.spv")).unwrap().rust();
    let start = code.find("        mod gang {").unwrap();
    insta::assert_snapshot!(code[start..].split_inclusive("\n        }\n").next().unwrap());
}

#[test]
fn control_flow() {
    let code = translate("language/control.comp.spv").rust();
    let helpers = &code[code.find("    /// `firstMultiple`").unwrap()..code.find("    pub use self::main").unwrap()];
    insta::assert_snapshot!(helpers);
}

#[test]
fn only_a_function_with_very_many_loops_helps_the_borrow_checker() {
    let count = |name| translate(name).rust().matches("rt::repeat!();").count();
    assert_eq!([count("language/control.comp.spv"), count("language/many_loops.comp.spv")], [0, 36]);
}

#[test]
fn listings() {
    let names = ["language/trace.comp.spv", "names/stripped.frag.spv", "extensions/shadow.rgen.spv"];
    insta::assert_snapshot!(names.map(|name| translate(name).list()).join("\n"));
}

#[test]
fn a_let_of_wgsl_names_its_own_value_or_none() {
    let code = spirv_to_rust::Translator::new().translate_file(fixture("names/lets.wgsl.spv")).unwrap().rust();
    for line in [
        "let gap: f32 = if low < 0.1",
        "let rest: Vec3 = out - gap;",
        "let weight: f32 = dot(",
        "let halved: Vec3 = v / 2.0;",
        "let spread: Vec3 = halved - weight;",
        "let inside: bool = ",
        "let turn: Mat2 = ",
    ] {
        assert!(code.contains(line), "{line} is missing from {code}");
    }
    assert!(translate("trace/skip.wgsl.spv").rust().contains("let in_: Varyings = "));
    assert!(!code.contains("bias") && !code.contains("same"), "{code}");
}
