//! The passes that reshape jumps and loops.

use super::{check, check_module, check_unchanged};
use crate::ir::Phase::{Lowered, Raised};
use crate::ir::{Function, Module};
use crate::passes::{cancellation, jumps};

fn tidy(function: &mut Function, _: &Module) {
    jumps::tidy(function);
}

#[test]
fn a_selection_loses_its_label() {
    check(
        Lowered,
        tidy,
        "fn f(c: bool, x: i32) { L1: { if c { exit L1; } else { x = 1; exit L1; } } x = 2; return; }",
        "fn f(c: bool, x: i32) { if !c { x = 1; } x = 2; }",
    );
}

#[test]
fn a_continue_becomes_an_if_around_the_rest() {
    check(
        Lowered,
        tidy,
        "fn f(i: i32, x: i32) {
            L1: loop { L2: { if i > 9 { exit L1; } if i == 3 { exit L2; } x = i; exit L2; } i = i + 1; continue L1; }
        }",
        "fn f(i: i32, x: i32) { L1: loop { if i > 9 { exit L1; } if i != 3 { x = i; } i = i + 1; } }",
    );
}

#[test]
fn a_block_with_two_early_exits_stays() {
    check_unchanged(
        Lowered,
        tidy,
        "fn f(x: i32) { L1: { if x > 1 { exit L1; } x = 5; if x > 2 { exit L1; } x = 6; } x = 7; }",
    );
}

#[test]
fn a_leading_test_becomes_the_condition_without_assuming_that_floats_are_ordered() {
    check(
        Raised,
        |function, _| jumps::recover_loop_conditions(function),
        "fn f(i: i32, x: f32) { L1: loop { if i > 9 { exit L1; } i = i + 1; } L2: loop { if x > 9.0 { exit L2; } } }",
        "fn f(i: i32, x: f32) { L1: while i <= 9 { i = i + 1; } L2: while !(x > 9.0) { } }",
    );
}

#[test]
fn only_a_loop_that_reads_what_the_shader_writes_can_be_cancelled() {
    check_module(
        Raised,
        |module| cancellation::run(module, &module.callees_first.clone()),
        r#"buffer @flag; buffer @table;
        fn f() {
            L1: while load<u32>("flag[]", @flag, 0u) == 0u { }
            L2: while load<u32>("table[]", @table, 0u) == 0u { store("flag[]", @flag, 0u, 1u); }
        }"#,
        r#"fn f() {
            L1: while load<u32>("flag[]", @flag, 0u) == 0u { cancellation_point(); }
            L2: while load<u32>("table[]", @table, 0u) == 0u { store("flag[]", @flag, 0u, 1u); }
        }"#,
    );
}

#[cfg(feature = "c")]
#[test]
fn a_loop_is_a_for_unless_a_continue_skips_its_step() {
    use crate::ir::{ForLoop, Label};
    let text = "fn f() -> i32 {
        let i: i32 = 0; L1: while i < 9 { i = i + 1; }
        let j: i32 = 0; L2: while j < 9 { if j == 3 { continue L2; } j = j + 1; }
        let k: i32 = 0; L3: while k < 9 { k = k + 1; }
        return k;
    }";
    let plan = crate::passes::c::plan(&super::module(Raised, text));
    let for_loop = |declares_counter| Some(ForLoop { steps: 1, declares_counter });
    let found = [1, 2, 3].map(|label| plan.frames[0].for_loops.get(&Label(label)).copied());
    assert_eq!(found, [for_loop(true), None, for_loop(false)]);
}

#[cfg(feature = "c")]
#[test]
fn a_large_local_is_static_unless_its_function_waits() {
    let text = "fn alone() { let big: [f32; 20000] = zero<[f32; 20000]>(); }
        fn waits() { let big: [f32; 20000] = zero<[f32; 20000]>(); barrier(); }";
    let plan = crate::passes::c::plan(&super::module(Raised, text));
    assert_eq!([0, 1].map(|index| plan.frames[index].static_locals.len()), [1, 0]);
    assert!(plan.frames[1].stack_bytes >= plan.frames[0].stack_bytes + 80_000 && plan.needs_library);
}
