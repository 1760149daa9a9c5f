//! The passes that move, merge and drop values.

use super::{check, check_module, check_unchanged};
use crate::ir::Phase::{Declared, Lowered, Ordered, Prepared, Raised};
use crate::ir::{Function, Module};
use crate::passes::instrument::{self, Instruments};
use crate::passes::nest::{self, Laziness};
use crate::passes::{
    copy_elision, copy_propagation, dead_code, debug_copies, declare, peephole, signatures, split_vectors,
    struct_literals,
};

fn nest_eagerly(function: &mut Function, module: &Module) {
    nest::run(function, module, Laziness::Eager);
}

#[test]
fn a_local_is_declared_in_the_innermost_body_that_uses_it() {
    check_module(
        Ordered,
        declare::run,
        "fn f(c: bool) -> f32 { var x: f32; if c { %0: f32 = 1.0; x = %0; } return x; }",
        "fn f(c: bool) -> f32 { let x: f32 = 0.0; if c { let %0: f32 = 1.0; x = %0; } return x; }",
    );
}

#[test]
fn a_variable_that_outlives_an_iteration_is_declared_outside_the_loop() {
    check_module(
        Ordered,
        declare::run,
        "fn f() { var sum: i32; var fresh: i32; L1: loop { fresh = 1; sum = sum + fresh; if sum > 9 { exit L1; } } }",
        "fn f() { let sum: i32 = 0; L1: loop { let fresh: i32 = 1; sum = sum + fresh; if sum > 9 { exit L1; } } }",
    );
}

#[test]
fn a_copy_is_propagated_until_its_variable_changes() {
    check(
        Declared,
        copy_propagation::run,
        "fn f(x: i32) -> i32 { let %0: i32 = x; let %1: i32 = x; x = %0 + %0; return %1; }",
        "fn f(x: i32) -> i32 { let %1: i32 = x; x = x + x; return %1; }",
    );
}

#[test]
fn a_copy_stays_if_a_later_iteration_or_a_callee_changes_its_variable() {
    let in_loop = "fn f(x: i32) { let %0: i32 = x; L1: loop { if %0 > 3 { exit L1; } x = x + 1; } }";
    check_unchanged(Declared, copy_propagation::run, in_loop);
    let by_callee = "private @g: i32; fn set() { @g = 1; } fn f() -> i32 { let %0: i32 = @g; call set(); return %0; }";
    check_unchanged(Declared, copy_propagation::run, by_callee);
}

#[test]
fn dead_values_go_but_their_faults_and_effects_stay() {
    check(
        Declared,
        dead_code::remove,
        "fn f(v: Vec3, i: i32) {
            let %0: f32 = v.0; let %1: f32 = sqrt(%0); let %2: f32 = v[i]; let %3: f32 = dpdx(v.1); let named: i32 = i;
        }",
        "fn f(v: Vec3, i: i32) { v[i]; dpdx(step 1 at depth 0, v.1); let named: i32 = i; }",
    );
}

#[test]
fn values_that_are_used_once_nest() {
    check(
        Declared,
        nest_eagerly,
        "fn f(a: f32) -> f32 { let %0: f32 = a * a; let %1: f32 = a + 1.0; let %2: f32 = %0 - %1; return %2 * %2; }",
        "fn f(a: f32) -> f32 { let %2: f32 = (a * a) - (a + 1.0); return %2 * %2; }",
    );
}

#[test]
fn a_load_does_not_move_past_a_store() {
    let text =
        r#"buffer @b; fn f() -> u32 { let %0: u32 = load<u32>("b[]", @b, 0u); store("b[]", @b, 0u, 1u); return %0; }"#;
    check_unchanged(Declared, nest_eagerly, text);
}

#[test]
fn what_may_fault_does_not_move_into_an_operand_that_may_be_skipped() {
    check(
        Declared,
        nest_eagerly,
        "fn f(v: Vec2, i: i32) -> f32 { let %0: f32 = v[i]; let %1: f32 = -v.0; return select<f32>(i > 0, %0, %1); }",
        "fn f(v: Vec2, i: i32) -> f32 { let %0: f32 = v[i]; return select<f32>(i > 0, %0, -v.0); }",
    );
}

#[test]
fn two_effects_keep_their_order() {
    check(
        Declared,
        nest_eagerly,
        "private @g: i32; fn next() -> i32 { @g = @g + 1; return @g; }
        fn f() -> i32 { let %0: i32 = call next(); let %1: i32 = call next(); return %1 - %0; }",
        "fn f() -> i32 { let %0: i32 = call next(); return call next() - %0; }",
    );
}

#[test]
fn an_if_that_only_chooses_becomes_an_expression() {
    check(
        Raised,
        |function, module| nest::run(function, module, Laziness::Lazy),
        "fn f(v: Vec2, i: i32) -> bool { let %0: bool = false; if i < 2 { %0 = v[i] > 0.0; } else { %0 = false; } return %0; }
        fn g(c: bool) -> i32 { let %0: i32 = 0; if c { %0 = 3; } else { %0 = 4; } return %0; }",
        "fn f(v: Vec2, i: i32) -> bool { return (i < 2) && (v[i] > 0.0); }
        fn g(c: bool) -> i32 { return c ? 3 : 4; }",
    );
}

#[test]
fn only_an_operand_that_cannot_be_noticed_is_skipped() {
    check(
        Raised,
        peephole::short_circuit,
        "fn f(v: BVec2, i: i32) -> bool { return (v.0 & v.1) | v[i]; }",
        "fn f(v: BVec2, i: i32) -> bool { return (v.0 && v.1) | v[i]; }",
    );
}

#[test]
fn detours_within_an_expression_cancel() {
    check(
        Declared,
        peephole::run,
        "fn f(v: Vec3) -> Vec2 { return v.zyx.xy * splat<Vec2>(2.0); }
        fn g(i: i32) -> i32 { return convert<i32>(convert<u32>(i)); }",
        "fn f(v: Vec3) -> Vec2 { return v.zy * 2.0; }
        fn g(i: i32) -> i32 { return i; }",
    );
}

#[test]
fn a_local_is_passed_in_place_of_its_copy_but_a_global_is_not() {
    let callee = "private @g: i32; fn bump(n: &i32) { n = n + @g; }";
    check(
        Declared,
        copy_elision::run,
        &format!("{callee} fn f(x: i32) {{ let %0: i32 = x; call bump(%0); x = %0; }}"),
        "fn f(x: i32) { call bump(x); }",
    );
    check_unchanged(
        Declared,
        copy_elision::run,
        &format!("{callee} fn f() {{ let %0: i32 = @g; call bump(%0); @g = %0; }}"),
    );
}

#[test]
fn fields_become_a_literal_unless_one_reads_another() {
    let pass = |function: &mut Function, module: &Module| _ = struct_literals::run(function, module);
    check(
        Declared,
        pass,
        "struct P { a: i32, b: i32 } fn f() -> P { let p: P = zero<P>(); p.a = 1; p.b = 2; return p; }",
        "fn f() -> P { let p: P = construct<P>(1, 2); return p; }",
    );
    check_unchanged(Declared, pass, "struct P { a: i32, b: i32 } fn f(p: P) { p.a = 1; p.b = p.a; }");
}

#[test]
fn a_parameter_stays_a_reference_only_if_a_caller_sees_it_change() {
    check_module(
        Lowered,
        signatures::run,
        "fn g(read: &i32, seen: &i32, unseen: &i32) { seen = read; unseen = read; }
        fn f(a: i32, b: i32, c: i32) -> i32 { call g(a, b, c); return a + b; }",
        "fn g(read: i32, seen: &i32, unseen: i32) { seen = read; unseen = read; }
        fn f(a: i32, b: i32, c: i32) -> i32 { call g(a, b, c); return a + b; }",
    );
}

#[test]
fn a_copy_that_only_a_debugger_reads_goes() {
    check(
        Lowered,
        |function, _| debug_copies::remove(function),
        "fn f() -> i32 { var x%0: i32; var x%1: i32; x%0 = 1; x%1 = 1; return x%0; }",
        "fn f() -> i32 { var x%0: i32; x%0 = 1; return x%0; }",
    );
}

#[test]
fn only_a_variable_that_may_be_unset_gets_a_shadow() {
    let instruments = Instruments { checks: [crate::Check::Uninitialized].into(), ..Instruments::default() };
    check_module(
        Lowered,
        |module| instrument::run(module, &instruments).unwrap(),
        "fn f(c: bool) -> i32 { var x: i32; var y: i32; y = 1; if c { x = y; } return x; }",
        r#"fn f(c: bool) -> i32 {
            var x: i32; var y: i32;
            %3: i32 = 1;
            y = 1;
            if c { %3 = 0; x = y; }
            if %3 != 0 { report(uninitialized, "x"); }
            return x;
        }"#,
    );
}

#[test]
fn arithmetic_on_vectors_is_spelled_out_in_the_runtimes_order() {
    check_module(
        Prepared,
        split_vectors::run,
        "fn f(a: Vec2, b: Vec2, s: f32) -> f32 { let c: Vec2 = (a * s) + b; return dot<f32>(c, a); }",
        "fn f(a: Vec2, b: Vec2, s: f32) -> f32 {
            let c: Vec2 = construct<Vec2>((a.0 * s) + b.0, (a.1 * s) + b.1);
            return (c.0 * a.0) + (c.1 * a.1);
        }",
    );
}

#[test]
fn spelling_vectors_out_keeps_the_order_of_faults() {
    check_module(
        Prepared,
        split_vectors::run,
        "fn f(a: [f32; 2], b: [Vec2; 2], i: u32) -> f32 { return a[i] + dot<f32>(b[i], b.0); }",
        "fn f(a: [f32; 2], b: [Vec2; 2], i: u32) -> f32 {
            let %3: f32 = a[i];
            let %4: Vec2 = b[i];
            return %3 + ((%4.0 * b.0.0) + (%4.1 * b.0.1));
        }",
    );
}

#[test]
fn a_copy_of_a_global_stays_beside_a_call_that_writes_it() {
    check_unchanged(
        Declared,
        copy_propagation::run,
        "private @g: u32;
        fn next() -> u32 { @g = @g + 1u; return @g; }
        fn f() -> u32 { let %0: u32 = @g; return %0 * call next(); }",
    );
}
