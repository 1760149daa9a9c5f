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
