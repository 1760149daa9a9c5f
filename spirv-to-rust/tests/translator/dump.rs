//! The tests build the translator with `validate-ir`, which prints the IR on request.

use crate::fixture;
use std::process::Command;

#[test]
fn the_ir_is_printed_after_the_passes_that_are_named() {
    let output = Command::new(env!("CARGO_BIN_EXE_spirv-to-rust"))
        .arg(fixture("language/trace.comp.spv"))
        .env("SPIRV_TO_RUST_DUMP", "lower,dead_code")
        .output()
        .unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    let heads: Vec<_> = text.lines().filter(|line| line.starts_with("// After")).collect();
    assert_eq!(heads, ["// After lower, in phase Lowered:", "// After dead_code, in phase Declared:"]);
    insta::assert_snapshot!(text[text.rfind("// After").unwrap()..]);
}
