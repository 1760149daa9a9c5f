//! By default, a bad read is a fault only if its value matters.

use super::*;

#[test]
fn a_read_that_a_select_drops_is_no_fault() {
    mod default {
        shader_runtime::include_shader!("shaders/checks/guarded.wgsl.spv");
    }
    mod pedantic {
        shader_runtime::include_shader!("shaders/checks/guarded.wgsl.spv", pedantic);
    }
    let words = |first| Buffer::<[u32]>::new(vec![0, 0, 0, 0, first, 100, 200, 300]);

    let shader = default::Shader { data: words(1) };
    shader.dispatch(ONE_GROUP);
    assert_eq!(shader.data.read()[..4], [100, 211, 321, 31]);

    assert_eq!(faults(|| default::Shader { data: words(0) }.dispatch(ONE_GROUP)), [(Check::Bounds, 10)]);
    let all = faults(|| pedantic::Shader { data: words(1) }.dispatch(ONE_GROUP));
    assert_eq!(all, [(Check::Bounds, 10), (Check::Bounds, 13)]);
}

#[test]
fn a_read_that_a_conditional_expression_drops_is_no_fault() {
    twins!(ternary);
    let shader = fine::shader();
    shader.dispatch(ONE_GROUP);
    assert_eq!(shader.data.read().values, [0, 1, 3, 5, 7, 9, 11, 13]);
    assert_eq!(faults(|| bug::shader().dispatch(ONE_GROUP)), [(Check::Bounds, 11)]);
}

#[test]
fn a_component_that_a_swizzle_drops_is_in_no_race() {
    twins!(swizzled_read, pedantic);
    let shader = fine::shader();
    shader.dispatch(ONE_GROUP);
    assert_eq!(shader.data.read().values, [1; 8]);
    report(Check::WorkgroupRace, || bug::shader().dispatch(ONE_GROUP));
}

#[test]
fn a_field_that_nothing_uses_may_be_unset() {
    twins!(unused_field, strict);
    let shader = fine::shader();
    shader.dispatch(ONE_GROUP);
    assert_eq!(shader.data.read().values, [1, 0, 3, 2, 5, 4, 7, 6]);
    report(Check::Uninitialized, || bug::shader().dispatch(ONE_GROUP));
}

#[test]
fn an_inout_argument_that_the_callee_only_sets_may_be_unset() {
    twins!(copied_in, pedantic);
    fine::shader().dispatch(ONE_GROUP);
    assert_eq!(faults(|| bug::shader().dispatch(ONE_GROUP)), [(Check::Uninitialized, 11)]);
}
