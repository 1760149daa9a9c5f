//! Runs one folder of cases on the Rust target. CI runs them all, on every target.

use std::process::Command;

#[test]
fn the_cases_of_numbers_pass() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/cases/numbers");
    let output = Command::new(env!("CARGO_BIN_EXE_conformance")).arg(cases).output().unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{report}{errors}");
}
