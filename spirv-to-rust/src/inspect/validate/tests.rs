//! Each kind of rule can fail.

use crate::inspect::parse;
use crate::ir::Phase::{self, *};
use crate::ir::{InLanes, Module};

#[track_caller]
fn assert_refused(module: &Module, expected: &str) {
    let problem = super::module(module).expect_err("the IR is invalid");
    assert!(problem.contains(expected), "{problem}");
}

#[test]
fn invalid_ir_is_refused() {
    let cases: &[(Phase, &str, &str)] = &[
        (Lowered, "fn f(a: i32, b: u32) { a = a + b; }", "in `a + b`"),
        (Lowered, "fn f(a: i32) { a = a / a; }", "in `a / a`"),
        (Lowered, "fn f(a: i32) { a = sqrt(a); }", "in `sqrt(a)`"),
        (Lowered, "fn f(a: f32) { a = pow(a); }", "in `pow(a)`"),
        (Lowered, "fn f(a: f32) { a = 1; }", "`1` is no f32"),
        (Lowered, "fn f(a: f32) { if a { } }", "`a` is no bool"),
        (Lowered, "fn f(a: f32) { subgroup_shuffle(a); }", "in `subgroup_shuffle(a)`"),
        (Lowered, "buffer @b; fn f() { @b = @b; }", "can't be assigned to"),
        (Lowered, "fn f(c: bool) -> i32 { if c { return 1; } }", "may end without a result"),
        (Lowered, "fn f() { L1: { } exit L1; }", "outside its target"),
        (Lowered, "fn f() { L1: { continue L1; } }", "outside its loop"),
        (Lowered, "fn f() { L1: { } L1: { } }", "two statements have the label"),
        (Lowered, "fn g(a: &i32, b: &i32) { } fn f(x: i32) { call g(x, x); }", "not to distinct locals"),
        (Lowered, "fn f(a: f32) { a = dpdx(a) - dpdy(a); }", "effects is open"),
        (Lowered, "fn f() { let x: i32 = 1; }", "a `let` in Lowered"),
        (Declared, "fn f(c: bool) { if c { let x: i32 = 1; } x = 2; }", "out of scope"),
        (Declared, "fn f(v: Vec2, i: i32) { v[i]; }", "the summary lacks"),
        (Prepared, "fn f(x: i32) { x = 1; }", "isn't `mutable`"),
        (Prepared, "fn f(c: bool) -> bool { return c && c; }", "can't occur in Prepared"),
        (Prepared, "fn f(c: bool) { L1: while c { } }", "a condition in Prepared"),
        (Ordered, "fn f() { barrier(); }", "no step of its own"),
    ];
    for &(phase, text, expected) in cases {
        assert_refused(&Module { phase, ..parse::module(text) }, expected);
    }
}

#[test]
fn a_callee_comes_before_its_caller() {
    let mut module = parse::module("fn g() { } fn f() { call g(); }");
    assert_eq!(super::module(&module), Ok(()));
    module.callees_first.reverse();
    assert_refused(&module, "misplaced");
}

#[test]
fn lanes_never_branch_on_a_mask() {
    let mut module = Module { phase: Lanes, ..parse::module("fn f(active: bool) { if active { } }") };
    let function = module.functions.values_mut().next().unwrap();
    function.lanes = Some(InLanes { result_varies: false, is_inlined: false });
    function.locals[function.params[0]].is_varying = true;
    function.body[0].exprs_mut()[0].is_varying = true;
    assert_refused(&module, "`active` mixes up uniform and varying");
}
