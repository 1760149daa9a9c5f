//! lldb, with the script in `runtime/debugger`.

use std::process::Command;

use crate::session::Transcript;

/// `commands` has one between each two semicolons.
fn lldb(scene: &str, focus: &str, commands: &str) -> Transcript {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../runtime/debugger/shader_lldb.py");
    let mut lldb = Command::new("lldb");
    lldb.args(["--batch", "--no-lldbinit", "--no-use-colors"]);
    // Containers may forbid a process to switch address randomisation off.
    lldb.args(["-o", "settings set target.disable-aslr false", "-o", &format!("command script import \"{script}\"")]);
    lldb.args(commands.split(';').flat_map(|command| ["-o", command.trim()]));
    lldb.arg("--").env("SHADER_FOCUS", focus).env("PYTHONDONTWRITEBYTECODE", "1");
    Transcript::of(lldb, scene, "(lldb) ")
}

/// The line of source that lldb points at, at each stop.
fn shown(transcript: &Transcript) -> Vec<&str> {
    let marked = transcript.stops().filter_map(|answer| answer.lines().find(|line| line.starts_with("-> ")));
    marked.filter_map(|line| Some(line.split_once('\t')?.1.trim())).collect()
}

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
fn a_fault_stops_and_names_the_frame_of_the_shader() {
    lldb("fault", "", "run").assert_says("run", &["Shader fault: mirror.comp:8:", "The shader is in frame", "stopped"]);
}
