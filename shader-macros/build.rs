//! Exists so that cargo gives this crate an `OUT_DIR`, where the macro keeps its cache and its stand-in sources.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}
