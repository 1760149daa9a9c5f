//! Chooses the module that the benchmark `helpers` includes.

fn main() {
    println!("cargo::rerun-if-env-changed=HELPERS_SPV");
    let module =
        std::env::var("HELPERS_SPV").unwrap_or_else(|_| "../conformance/benches/cases/main/pbr.comp.spv".into());
    println!("cargo::rustc-env=HELPERS_SPV={module}");
}
