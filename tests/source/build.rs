//! Writes a shader whose tables are too large to commit. Each entry is a formula of its index.

use std::{env, fs, path::Path};

fn table(length: usize, element: &str, entry: impl Fn(usize) -> String) -> String {
    format!("array<{element}, {length}>({})", (0..length).map(entry).collect::<Vec<_>>().join(",\n"))
}

fn main() {
    let vectors = table(1400, "vec3f", |i| format!("vec3f({i}.1, -{i}e-40, -0.0)"));
    let matrices = table(1100, "mat2x2f", |i| format!("mat2x2f({i}.0, {i}.25, {i}.5, {i}.5)"));
    let structs = table(1300, "Entry", |i| match i % 100 {
        0 => "Entry()".into(),
        _ => format!("Entry(-{i}, {}, array({i}u, 0xffffffffu))", i % 3 == 0),
    });
    let rows = table(100, "array<u32, 50>", |row| table(50, "u32", |i| format!("{}u", row * 50 + i)));
    let halves = table(2100, "vec4h", |i| format!("vec4h({}.5h)", i % 1000));
    let shader = format!(
        "enable f16;
        struct Entry {{ signed: i32, flag: bool, pair: array<u32, 2> }}
        const VECTORS = {vectors};
        const HALVES = {halves};
        const ROWS = {rows};
        var<private> matrices = {matrices};
        fn entry(i: u32) -> Entry {{ var entries = {structs}; return entries[i]; }}
        fn matrix(i: u32) -> mat2x2f {{ return matrices[i]; }}
        @compute @workgroup_size(1) fn main() {{ _ = matrix(0u); }}"
    );
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("tables.wgsl"), shader).unwrap();
    println!("cargo::rerun-if-changed=build.rs");
}
