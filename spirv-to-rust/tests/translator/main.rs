//! The translator from outside: the tool, the library, and what they make of bad input.

mod dump;
mod files;
mod limits;
mod looks;
mod options;
mod tool;
mod words;

use std::path::PathBuf;

/// A fixture of the end-to-end tests.
fn fixture(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../tests/end-to-end/shaders").join(name)
}

/// Why the bytes are refused.
fn refusal(bytes: &[u8]) -> String {
    spirv_to_rust::Translator::new().translate("x.spv", bytes).map(drop).unwrap_err().to_string()
}
