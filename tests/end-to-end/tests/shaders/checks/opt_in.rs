//! Uninitialized reads, texels out of range and the loop limit.

use super::*;

mod unset {
    shader_runtime::include_shader!("shaders/checks/unset.comp.spv", checks(uninitialized));
}

#[track_caller]
fn unset_variable<T>(run: impl FnOnce() -> T) -> (String, u32) {
    let fault = catch(run).map(drop).expect_err("a fault");
    assert_eq!(fault.check(), Check::Uninitialized, "{fault}");
    (fault.variable().unwrap_or_default().into(), fault.line().unwrap())
}

#[test]
fn a_local_must_be_written_before_it_is_used() {
    twins!(uninitialized_local, strict);
    fine::shader().dispatch(ONE_GROUP);
    let report = report(Check::Uninitialized, || bug::shader().dispatch(ONE_GROUP));
    assert!(report.starts_with("uninitialized_local.comp:10: uninitialized read of `scale`"), "{report}");
    assert!(report.contains("invocation (2, 0, 0)"), "{report}");

    let shader = bug::shader();
    shader.dispatch_with(ONE_GROUP, &Options::new().disable(Check::Uninitialized));
    assert_eq!(shader.data.read().values, [0, 3, 0, 9, 12, 15, 18, 21]);
}

#[test]
fn each_component_element_and_column_counts_alone() {
    assert_eq!(unset::swizzled(false), 5.0);
    assert_eq!(unset_variable(|| unset::swizzled(true)), ("v".into(), 9));
    assert_eq!(unset::indexed(6), 6);
    assert_eq!(unset_variable(|| unset::indexed(7)), ("table[]".into(), 15));
    assert_close!(unset::column(0), sqrt(2.0));
    assert_eq!(unset_variable(|| unset::column(1)), ("m[]".into(), 44));
}

#[test]
fn what_is_unset_is_followed_through_calls_to_its_use() {
    assert_eq!(unset::through_parameter(true, true), 5.0);
    assert_eq!(unset::through_parameter(false, false), 0.0);
    assert_eq!(unset_variable(|| unset::through_parameter(false, true)), ("answer".into(), 25));
    assert_eq!(unset::through_result(true, false), 3.0);
    assert_eq!(unset::through_result(false, true), -1.0);
    assert_eq!(unset_variable(|| unset::through_result(false, false)), ("nearest.distance".into(), 38));
}

#[test]
fn workgroup_memory_must_be_written_before_it_is_read() {
    twins!(uninitialized_shared, checks(uninitialized));
    fine::shader().dispatch([2, 1, 1]);
    assert_eq!(unset_variable(|| bug::shader().dispatch(ONE_GROUP)), ("count".into(), 10));
}

#[test]
fn a_texel_out_of_range_is_zero_unless_the_check_is_on() {
    twins!(texel_range);
    let picture = Image::from_fn([8, 1], Format::R32Uint, |_, _| 5_u32);
    let watching = Options::new().enable(Check::TexelRange);
    fine::Shader { picture: picture.clone(), ..fine::shader() }.dispatch_with(ONE_GROUP, &watching);

    let shader = bug::Shader { picture, ..bug::shader() };
    shader.dispatch(ONE_GROUP);
    assert_eq!(shader.data.read().values, [5, 5, 5, 5, 5, 5, 5, 0]);
    let report = report(Check::TexelRange, || shader.dispatch_with(ONE_GROUP, &watching));
    assert!(report.starts_with("texel_range.comp:9: texel out of range in `picture`"), "{report}");
}

#[test]
fn a_loop_limit_turns_a_hang_into_a_fault() {
    twins!(endless, loop_limit = 3);
    fine::shader().dispatch(ONE_GROUP);
    let report = report(Check::LoopLimit, || bug::shader().dispatch(ONE_GROUP));
    assert!(report.starts_with("endless.comp:8: loop limit exceeded: the loop has gone round more than 3 times"));
    super::report(Check::LoopLimit, || fine::shader().dispatch_with(ONE_GROUP, &Options::new().loop_limit(2)));
}

#[test]
#[should_panic(expected = "add `strict` or `checks(nan)` to its include_shader!")]
fn a_check_that_was_not_compiled_in_is_refused() {
    unset::Shader::default().dispatch_with(ONE_GROUP, &Options::new().enable(Check::Nan));
}

mod ratio {
    shader_runtime::include_shader!("shaders/checks/ratio.frag.spv");
}

#[test]
#[should_panic(expected = "the options ask for Check::Nan, but ratio.frag was translated without it")]
fn a_scope_cannot_ask_a_helper_for_a_check_that_it_lacks() {
    Options::new().enable(Check::Nan).scope(|| ratio::ratio(0.0, 0.0));
}

#[test]
fn an_unset_element_must_not_reach_an_output() {
    mod bug {
        shader_runtime::include_shader!("shaders/checks/unset_parts.vert.spv", strict, spec(BUG = true));
    }
    mod fine {
        shader_runtime::include_shader!("shaders/checks/unset_parts.vert.spv", strict);
    }
    assert_eq!(fine::Shader::default().run(Default::default()).list, [1.0, 2.0]);
    assert_eq!(faults(|| bug::Shader::default().run(Default::default())), [(Check::Uninitialized, 9)]);
}
