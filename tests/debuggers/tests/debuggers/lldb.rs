//! Stepping and faults under lldb.

use debuggers::lldb_session::{lldb, shown};

#[test]
#[ignore = "needs lldb"]
fn a_breakpoint_and_a_step_follow_the_source() {
    let session = lldb("water", "", "b water.frag:14; run; frame variable turn murk; step; next; frame variable");
    let expected = [
        "depth += wave(turn * position, float(octave));",
        "float phase = dot(position, vec2(frequency));",
        "float height = 0.5 * phase;",
    ];
    assert_eq!(shown(&session), expected);
    session.assert_says("frame variable turn murk", &["turn = [(0.0, 1.0), (-1.0, 0.0)]", "murk = 0.1"]);
    session.assert_says("frame variable", &["position = (-3.0, 1.0)", "phase = -2"]);
}

#[test]
#[ignore = "needs lldb"]
fn a_focus_picks_the_invocation() {
    let session = lldb("naga", "2", "b ramp.wgsl:12; run; frame variable eased");
    session.assert_says("frame variable eased", &["eased = 0.5"]);
}

#[test]
#[ignore = "needs lldb"]
fn a_fault_stops_in_the_frame_of_the_shader() {
    let session = lldb("fault", "", "breakpoint delete --force; run; print id");
    session.assert_says("run", &["Shader fault: mirror.comp:8: index out of bounds"]);
    assert_eq!(shown(&session), ["tile[id % 64] = data.values[id];"]);
    session.assert_says("print id", &["(uint) id = 70"]);
}

#[test]
#[ignore = "needs lldb"]
fn a_step_goes_from_a_trace_into_the_hit_shader() {
    let session = lldb("rays", "1", "b camera.rgen:12; run; step; print gl_WorldRayOriginEXT");
    assert_eq!(shown(&session).last(), Some(&"if (++payload.bounces < mirror.limit) {"));
    session.assert_says("print gl_WorldRayOriginEXT", &["(10.0, 0.0, 0.0)"]);
}
