//! Stands for a build script that compiles shaders into `OUT_DIR`.

use std::{env, fs, path::Path};

fn main() {
    let shaders = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("shaders");
    fs::copy(shaders.join("one.comp.spv"), Path::new(&env::var_os("OUT_DIR").unwrap()).join("built.spv")).unwrap();
    // trybuild compiles its cases in a package of its own, which inherits this.
    println!("cargo::rustc-env=SHADERS={}", shaders.display());
    println!("cargo::rerun-if-changed=shaders/one.comp.spv");
}
