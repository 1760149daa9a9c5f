//! The ways past a fault, and what a message says of the calls.

use shader_runtime::collect_faults;

use super::*;

mod callers {
    shader_runtime::include_shader!("shaders/checks/callers.comp.spv", checks(nan));
}

fn dividing_by_zero() -> callers::Shader {
    callers::Shader { data: Buffer::<[f32]>::new(vec![1.0, 0.0, 0.0]).cast() }
}

#[test]
fn a_message_has_the_calls_and_ends_with_how_to_allow_it() {
    let fault = catch(|| dividing_by_zero().dispatch(ONE_GROUP)).unwrap_err();
    assert_eq!(
        fault.to_string(),
        "callers.comp:4: NaN or infinity: `1.0 / 0.0` gives inf
  in invocation (0, 0, 0) of workgroup (0, 0, 0), global (0, 0, 0)
  in `reciprocal`
  called from callers.comp:8, in `harmonic`
  called from callers.comp:12, in `main`
  to allow it: Options::new().allow(Check::Nan, \"callers.comp:4\")"
    );
    let calls: Vec<_> = fault.callers().iter().map(|call| (call.file(), call.line(), call.function())).collect();
    assert_eq!(calls, [("callers.comp", Some(8), "harmonic"), ("callers.comp", Some(12), "main")]);

    let of_helper = catch(|| callers::harmonic(0.0, 1.0)).unwrap_err();
    assert_eq!(of_helper.callers().iter().map(|call| call.line()).collect::<Vec<_>>(), [Some(7)]);
}

#[test]
fn collecting_runs_on_and_keeps_the_first_fault_of_each_site() {
    let shader = dividing_by_zero();
    let found = collect_faults(|| shader.dispatch(ONE_GROUP));
    assert_eq!(found.iter().map(Fault::check).collect::<Vec<_>>(), [Check::Nan, Check::Bounds]);
    assert!(found[1].message().contains("the index is 2"), "{}", found[1]);
    assert_eq!(shader.data.read().values, [f32::INFINITY, 0.0, 7.0]);
}

#[test]
fn a_line_a_variable_or_a_function_is_allowed_for_one_check() {
    let left =
        |check, place| faults(|| dividing_by_zero().dispatch_with(ONE_GROUP, &Options::new().allow(check, place)));
    let (nan, bounds) = ((Check::Nan, 4), (Check::Bounds, 14));
    for place in ["callers.comp:4", "reciprocal"] {
        assert_eq!(left(Check::Nan, place), [bounds], "{place}");
        assert_eq!(left(Check::Bounds, place), [nan, bounds], "{place}");
    }
    for place in ["callers.comp:14", "weights", "main"] {
        assert_eq!(left(Check::Bounds, place), [nan], "{place}");
    }
    assert_eq!(left(Check::Bounds, "data"), [nan, bounds]);
}

#[test]
fn a_race_is_allowed_at_either_access() {
    twins!(workgroup_race);
    fine::shader().dispatch(ONE_GROUP);
    for place in ["workgroup_race.comp:9", "workgroup_race.comp:11", "tile"] {
        bug::shader().dispatch_with(ONE_GROUP, &Options::new().allow(Check::WorkgroupRace, place));
    }
    let elsewhere = Options::new().allow(Check::WorkgroupRace, "workgroup_race.comp:8");
    report(Check::WorkgroupRace, || bug::shader().dispatch_with(ONE_GROUP, &elsewhere));
}

#[test]
fn the_macro_allows_too() {
    mod shader {
        shader_runtime::include_shader!("shaders/checks/callers.comp.spv", checks(nan), allow(nan = "reciprocal"));
    }
    assert_eq!(shader::harmonic(1.0, 0.0), f32::INFINITY);
    let shader = shader::Shader { data: Buffer::zeroed(12) };
    assert_eq!(faults(|| shader.dispatch(ONE_GROUP)), [(Check::Bounds, 14)]);
}

#[test]
#[should_panic(expected = "at \"callers.comp:5\", which names nothing in callers.comp")]
fn a_line_without_code_is_an_error() {
    dividing_by_zero().dispatch_with(ONE_GROUP, &Options::new().allow(Check::Nan, "callers.comp:5"));
}

#[test]
#[should_panic(expected = "at \"reciprocl\", which names nothing in the shaders that ran")]
fn a_name_that_no_shader_of_a_scope_has_is_an_error() {
    Options::new().allow(Check::Nan, "reciprocl").scope(|| callers::reciprocal(2.0));
}

#[test]
fn robust_buffers_leave_other_arrays_checked() {
    twins!(robust);
    let robust = Options::new().robust_buffers(true);
    let shader = fine::shader();
    assert_eq!(faults(|| fine::shader().dispatch(ONE_GROUP)), [(Check::Bounds, 9)]);
    shader.dispatch_with(ONE_GROUP, &robust);
    assert_eq!(shader.data.read().values, [1; 8]);
    assert_eq!(faults(|| bug::shader().dispatch_with(ONE_GROUP, &robust)), [(Check::Bounds, 11)]);
}
