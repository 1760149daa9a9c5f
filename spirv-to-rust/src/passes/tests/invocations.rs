//! The passes that deal with discards, helper invocations and reconvergence.

use super::check_module;
use crate::ir::Phase::Lowered;
use crate::passes::{kill, reconverge, terminate};

#[test]
fn a_killed_pixel_ends_if_no_quad_operation_follows() {
    check_module(
        Lowered,
        kill::run,
        "fn f(x: f32) -> f32 { %0: f32 = dpdx(x); if x < 0.0 { kill(); } return %0; }",
        "fn f(x: f32) -> f32 { %0: f32 = dpdx(x); if x < 0.0 { discard(); return 0.0; } return %0; }",
    );
}

#[test]
fn a_killed_pixel_goes_on_for_its_neighbours_derivative() {
    check_module(
        Lowered,
        kill::run,
        "fn f(x: f32) { if x < 0.0 { kill(); } %0: f32 = dpdx(x); }",
        "fn f(x: f32) {
            if x < 0.0 {
                %2: u32 = subgroup_clustered(add, 1u, 4u);
                if %2 == 4u { discard(); return; }
                kill();
                if is_terminated<bool>() { return; }
            }
            %0: f32 = dpdx(x);
        }",
    );
}

#[test]
fn a_loop_that_a_killed_pixel_may_enter_is_guarded_in_a_copy_of_its_function() {
    check_module(
        Lowered,
        kill::run,
        "fn spin(c: bool) { L1: loop { if c { exit L1; } } }
        fn f(c: bool) { if c { kill(); } call spin(c); %0: f32 = dpdx(1.0); }",
        "fn spin_after_discard(c: bool) {
            %1: u32 = 0u;
            L1: loop {
                %1 = %1 + 1u;
                if (%1 % 1024u) == 0u { %2: bool = quad_any(!is_killed<bool>()); if !%2 { exit L1; } }
                if c { exit L1; }
            }
        }",
    );
}

#[test]
fn a_caller_returns_once_its_callee_has_discarded() {
    check_module(
        Lowered,
        terminate::run,
        "fn clip(c: bool) { if c { discard(); return; } } fn f(c: bool) -> i32 { call clip(c); return 1; }",
        "fn f(c: bool) -> i32 { call clip(c); if is_terminated<bool>() { return 0; } return 1; }",
    );
}

#[test]
fn a_helper_invocation_loads_but_does_not_store() {
    check_module(
        Lowered,
        terminate::run,
        r#"buffer @b; fn f() { demote(); %0: u32 = load<u32>("b[]", @b, 0u); store("b[]", @b, 1u, %0); }"#,
        r#"fn f() { demote(); %0: u32 = load<u32>("b[]", @b, 0u); if !is_helper<bool>() { store("b[]", @b, 1u, %0); } }"#,
    );
}

#[test]
fn calls_and_iterations_that_lead_to_a_subgroup_operation_are_counted() {
    check_module(
        Lowered,
        reconverge::run,
        "fn vote(c: bool) { subgroup_any(c); }
        fn f(c: bool) { L1: loop { call vote(c); } L2: loop { barrier(); } }",
        "fn vote(c: bool) { subgroup_any(step 4 at depth 2, c); }
        fn f(c: bool) {
            L1: loop { progress(step 1 at depth 0); progress(step 2 at depth 1); call vote(c); }
            L2: loop { barrier(step 3 at depth 0); }
        }",
    );
}
