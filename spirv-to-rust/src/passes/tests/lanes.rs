//! Uniformity, masks and scalarization, by the function for gangs that they make together.

use super::{assert_ends_with, module};
use crate::ir::Phase;
use crate::passes::lanes;

/// `functions` end in `main`, which has the varying input `@id` and a buffer `@b`.
#[track_caller]
fn check_lanes(functions: &str, expected: &str) {
    let scalar =
        module(Phase::Prepared, &format!("input @id: u32; output @out: u32; buffer @b; compute main; {functions}"));
    assert_ends_with(&lanes::run(&scalar).module, expected);
}

#[test]
fn what_all_lanes_agree_on_stays_scalar() {
    check_lanes(
        "fn twice(n: u32) -> u32 { return n * 2u; }
        fn main() { let n: u32 = call twice(3u); if n > 4u { @out = @id + n; } }",
        "fn main_lanes(active: varying bool) { let n: u32 = call twice(3u); if n > 4u { @out = @id + broadcast(n); } }",
    );
}

#[test]
fn a_write_in_a_varying_arm_spares_the_other_lanes() {
    check_lanes(
        "fn main() { let x: u32 = 1u; if @id > 2u { x = 5u; } @out = x; }",
        "fn main_lanes(active%1: varying bool) {
            let x: varying u32 = broadcast(1u);
            let active%2: varying bool = active%1 & greater_than<bool>(@id, broadcast(2u));
            x = blend<u32>(active%2, broadcast(5u), x);
            @out = x;
        }",
    );
}

#[test]
fn the_counter_of_a_loop_that_lanes_leave_one_by_one_stays_uniform() {
    check_lanes(
        "fn main() { let i: u32 = 0u; L1: loop { if i == @id { exit L1; } i = i + 1u; } }",
        "fn main_lanes(active%1: varying bool) {
            let i: u32 = 0u;
            let active%2: varying bool = active%1;
            L1: loop {
                let active%3: varying bool = active%2 & equal<bool>(broadcast(i), @id);
                active%2 = active%2 & !active%3;
                if !any(active%2) { exit L1; }
                i = i + 1u;
            }
        }",
    );
}

#[test]
fn a_counter_that_is_read_after_its_loop_varies_only_there() {
    check_lanes(
        "fn main() { let i: u32 = 0u; L1: loop { if i == @id { exit L1; } i = i + 1u; } @out = i; }",
        "fn main_lanes(active%2: varying bool) {
            let i%0: varying u32 = broadcast(0u);
            let i%1: u32 = 0u;
            let active%3: varying bool = active%2;
            L1: loop {
                let active%4: varying bool = active%3 & equal<bool>(broadcast(i%1), @id);
                i%0 = blend<u32>(active%4, broadcast(i%1), i%0);
                active%3 = active%3 & !active%4;
                if !any(active%3) { exit L1; }
                i%1 = i%1 + 1u;
            }
            @out = i%0;
        }",
    );
}

#[test]
fn an_arm_with_an_effect_runs_only_if_a_lane_takes_it() {
    check_lanes(
        r#"fn main() { if @id > 2u { store("b[]", @b, @id, 7u); } }"#,
        r#"fn main_lanes(active%0: varying bool) {
            let active%1: varying bool = active%0 & greater_than<bool>(@id, broadcast(2u));
            if any(active%1) { store("b[]", @b, varying_index(@id), broadcast(7u), active%1); }
        }"#,
    );
}

#[test]
fn a_varying_index_into_an_array_is_a_gather() {
    check_lanes(
        "fn main() { let table: [u32; 99] = zero<[u32; 99]>(); @out = table[@id]; }",
        "fn main_lanes(active: varying bool) {
            let table: [u32; 99] = zero<[u32; 99]>();
            let %2: varying u32 = @id;
            @out = gather<u32>(active, table[picked_index(%2)]);
        }",
    );
}

#[test]
fn a_builtin_that_depends_on_the_lane_varies_even_with_uniform_operands() {
    check_lanes(
        "fn main() { @out = ballot_exclusive_bit_count<u32>(splat<UVec4>(1u)); }",
        "fn main_lanes(active: varying bool) {
            let %1: UVec4 = splat<UVec4>(1u);
            @out = each_lane<u32>(active, ballot_exclusive_bit_count<u32>(%1));
        }",
    );
}

#[test]
fn the_search_for_a_minimum_needs_no_mask() {
    check_lanes(
        "fn main() { let least: u32 = 9u; let own: u32 = @id; if own < least { least = own; } @out = least; }",
        "fn main_lanes(active: varying bool) {
            let least: varying u32 = broadcast(9u);
            let own: varying u32 = @id;
            let %2: varying bool = less_than<bool>(own, least);
            least = blend<u32>(%2, own, least);
            @out = least;
        }",
    );
}

#[test]
fn each_copy_of_an_inlined_function_counts_towards_the_stack() {
    let cost = |calls: usize| {
        let main = "@out = call power(@out);".repeat(calls);
        let text = format!(
            "output @out: u32; compute main; fn power(n: u32) -> u32 {{ let x: u32 = n; {} return x; }} fn main() {{ {main} }}",
            "x = x * n;".repeat(25)
        );
        lanes::run(&module(Phase::Prepared, &text)).gangs[0].as_ref().unwrap().cost
    };
    assert!(cost(4) >= cost(2) + 2 * 50, "{} and {}", cost(2), cost(4));
}
