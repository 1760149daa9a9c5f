//! Large values, whose code must not make a build or a run take the square of their size.

use crate::words::{FREE, UINT, instruction, module};
use rspirv::spirv::{Op, StorageClass};
use spirv_to_rust::{SourceMap, Translation, Translator};

fn translate(declarations: &str, body: &str) -> Translation {
    let wgsl = format!(
        "struct Cell {{ a: vec2f, b: array<u32, 7> }}
        @group(0) @binding(0) var<storage, read_write> out: array<u32>;
        {declarations}
        @compute @workgroup_size(16) fn main(@builtin(local_invocation_index) i: u32) {{ {body} }}"
    );
    Translator::new().lanes(true).translate_wgsl("a.wgsl", &wgsl, &SourceMap::new()).unwrap()
}

#[test]
fn a_large_table_has_no_expression_for_each_entry() {
    let row = format!("array(vec4f(#.0){})", ", vec4f()".repeat(9));
    for (entry, length, part) in [
        ("vec4f(#.0, 1.0, 2.0, 3.0)", 1100, ".y"),
        ("mat4x4f(vec4f(#.0), vec4f(1.0), vec4f(2.0), vec4f(3.0))", 300, "[1].y"),
        ("Cell(vec2f(#.0, 1.0), array<u32, 7>())", 500, ".a.x"),
        (&row, 110, "[2].y"),
    ] {
        let entries: Vec<_> = (0..length).map(|index| entry.replace('#', &index.to_string())).collect();
        let (table, read) =
            (format!("table = array({});", entries.join(",")), format!("out[i] = u32(table[i]{part});"));
        for (global, local) in [
            (format!("const {table}"), String::new()),
            (format!("var<private> {table}"), String::new()),
            (String::new(), format!("var {table}")),
        ] {
            let rust = translate(&global, &(local + &read)).rust();
            let outside_strings: String = rust.split('"').step_by(2).collect();
            assert!(rust.contains("rt::Numbers") && outside_strings.matches(['(', '[']).count() < 250, "{entry}");
        }
    }
}

#[test]
fn a_table_that_repeats_a_large_row_has_it_once() {
    let row: Vec<_> = (0..200).map(|index| format!("{}u", 7000 + index)).collect();
    let tables = format!("const ROW = array({}); const ROWS = array({});", row.join(","), ["ROW"; 100].join(","));
    assert_eq!(translate(&tables, "out[i] = ROWS[i][i];").rust().matches("7199").count(), 1);
}

#[test]
fn a_nan_in_a_large_table_keeps_its_bits() {
    let [float, length, array, nan, table, pointer, variable] = std::array::from_fn(|id| FREE + id as u32);
    let declarations = [
        instruction(Op::TypeFloat, &[float, 32]),
        instruction(Op::Constant, &[UINT, length, 5000]),
        instruction(Op::TypeArray, &[array, float, length]),
        instruction(Op::Constant, &[float, nan, 0xffc0_0123]),
        instruction(Op::ConstantComposite, &[&[array, table], &[nan; 5000][..]].concat()),
        instruction(Op::TypePointer, &[pointer, StorageClass::Private as u32, array]),
        instruction(Op::Variable, &[pointer, variable, StorageClass::Private as u32]),
    ];
    let bytes = module(&declarations, &[instruction(Op::Store, &[variable, table])]);
    let rust = Translator::new().translate("x.spv", &bytes).unwrap().rust();
    assert!(rust.contains("f32::from_bits(numbers.read())"));
    assert_eq!(rust.matches(&0xffc0_0123_u32.to_string()).count(), 5000);
}

#[test]
fn storing_zeros_builds_no_array() {
    for ty in ["array<Cell, 123>", "array<array<vec4f, 123>, 5>", "Outer"] {
        let declarations = format!(
            "struct Outer {{ count: u32, cells: array<Cell, 123> }}
            var<workgroup> local: {ty};
            @group(0) @binding(1) var<storage, read_write> stored: {ty};"
        );
        let translation = translate(&declarations, &format!("stored = {ty}(); local = {ty}();"));
        let (rust, c) = (translation.rust(), translation.c(None).unwrap());
        let c: String = c.files().filter(|(name, _)| name.ends_with(".c")).map(|(_, text)| text).collect();
        // Scalar code and lanes each have a loop for the workgroup's variable, and one for the buffer.
        assert_eq!(["< 123", ">= 123"].map(|test| rust.matches(test).count()), [2, 2], "{ty}: {rust}");
        assert!(!rust.contains("[index(") && !c.contains("sr_index"), "{ty}: {rust}{c}");
    }
}
