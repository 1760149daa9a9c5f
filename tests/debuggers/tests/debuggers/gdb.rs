//! Each point of stepping, under gdb.

use debuggers::gdb_session::{gdb, lines, locals, shown};

/// Both of glslang's kinds of line information.
const WATERS: [&str; 2] = ["water", "water_debug_info"];

#[test]
#[ignore = "needs gdb"]
fn next_goes_line_by_line_through_glsl() {
    for scene in WATERS {
        let session = gdb(scene, "", &format!("break {scene}.frag:9; run; {} info locals", "next;".repeat(10)));
        assert_eq!(lines(&session), [9, 10, 11, 12, 13, 14, 13, 14, 13, 16, 17]);
        assert_eq!(shown(&session)[0].1, "vec2 position = gl_FragCoord.xy;");
        let expected = [
            "depth = -3",
            "murk = 0.1",
            "octave = 3",
            "position = (1.0, 3.0)",
            "tint = (-0.0, -1.8000001, -2.4)",
            "turn = [(0.0, 1.0), (-1.0, 0.0)]",
        ];
        assert_eq!(locals(&session), expected);
    }
}

#[test]
#[ignore = "needs gdb"]
fn step_enters_a_helper_in_an_included_file_and_not_the_runtime() {
    for scene in WATERS {
        let session = gdb(scene, "", &format!("break {scene}.frag:14; run; step; step; step; info locals; bt; step"));
        assert_eq!(lines(&session), [14, 2, 3, 4, 13]);
        assert_eq!(shown(&session)[3].1, "return height;");
        assert_eq!(locals(&session), ["height = -1", "phase = -2"]);

        let frames: Vec<_> = session.answer("bt").lines().collect();
        assert!(frames[0].ends_with(" wave (position=(-3.0, 1.0), frequency=1) at waves.glsl:4"));
        assert!(frames[1].contains(" main (") && frames[1].ends_with(&format!("at {scene}.frag:14")));
        assert!(!frames.iter().any(|frame| frame.contains("shader_runtime::")));
    }
}

#[test]
#[ignore = "needs gdb"]
fn locals_have_the_names_of_the_source_and_no_temporaries() {
    for scene in ["lights", "strict_lights"] {
        let session = gdb(scene, "", "break lights.frag:15; run; info locals; print i");
        assert_eq!(locals(&session), ["N = 2", "NdotL = 0.75", "i = 2", "i = 5", "sum = 0.5"]);
        session.assert_says("print i", &["= 5"]);
    }
}

#[test]
#[ignore = "needs gdb"]
fn hlsl_slang_and_wgsl_are_stepped_through_as_glsl_is() {
    for (scene, file, start, expected) in [
        ("hlsl", "ramp.hlsl", 11, [11, 12, 5, 6, 13]),
        ("slang", "ramp.slang", 13, [13, 14, 6, 7, 15]),
        ("naga", "ramp.wgsl", 10, [10, 11, 4, 5, 12]),
    ] {
        let commands = format!("break {file}:{start}; run; next; step; next; info locals; bt; next; print eased");
        let session = gdb(scene, "2", &commands);
        assert_eq!(lines(&session), expected);
        assert_eq!(shown(&session)[3].1, "return squared * (3.0 - 2.0 * t);");
        assert_eq!(locals(&session), ["squared = 0.25"]);
        session.assert_says("bt", &[&format!(" ease (t=0.5) at {file}:"), "main ("]);
        session.assert_says("print eased", &["= 0.5"]);
    }
}

#[test]
#[ignore = "needs gdb"]
fn a_breakpoint_may_name_the_real_path_as_editors_do() {
    let session = gdb("water", "", &format!("break '{}/shaders/water.frag':12; run", env!("CARGO_MANIFEST_DIR")));
    assert_eq!(shown(&session), [(12, "float depth = 0.0;")]);
}

#[test]
#[ignore = "needs gdb"]
fn source_that_is_not_embedded_is_found_beside_the_module() {
    let session = gdb("beside", "", "break beside.glsl:6; run; next");
    assert_eq!(shown(&session), [(6, "uint first = data.values[0];"), (7, "data.values[1] = first + 1;")]);
}

#[test]
#[ignore = "needs gdb"]
fn next_over_a_barrier_stays_in_the_same_invocation() {
    let session = gdb("mirror", "", "break mirror.comp:8 if id == 70; run; next; next; next; info locals");
    assert_eq!(lines(&session), [8, 9, 10, 11]);
    assert_eq!(locals(&session), ["id = 70", "mirrored = 121"]);
}

#[test]
#[ignore = "needs gdb"]
fn a_focus_stops_in_one_pixel_of_a_million() {
    let session = gdb("a_million_pixels", "700,900", "break water.frag:10; run; print position; continue");
    session.assert_says("print position", &["(700.5, 900.5)"]);
    session.assert_says("continue", &["test result: ok"]);
}

#[test]
#[ignore = "needs gdb"]
fn a_focus_in_a_draw_stops_in_one_fragment_or_one_vertex() {
    let breaks = "break plain.vert:10; break level.frag:7; run";
    let session = gdb("a_draw", "3,5", &format!("{breaks}; print value; shader invocations; continue"));
    session.assert_says("print value", &["(1.0, 1.0, 1.0, 1.0)"]);
    session.assert_says("shader invocations", &["pixel", "(3, 5)"]);
    session.assert_says("continue", &["test result: ok"]);

    let session = gdb("a_draw", "4,0,1", &format!("{breaks}; print position; continue"));
    session.assert_says("print position", &["(1.0, -1.0, 0.0, 1.0)"]);
    session.assert_says("continue", &["test result: ok"]);
}

#[test]
#[ignore = "needs gdb"]
fn a_focus_holds_across_a_barrier() {
    let commands = "break mirror.comp:8; break mirror.comp:11; run; continue; info locals; continue";
    let session = gdb("mirror", "130", commands);
    assert_eq!(lines(&session), [8, 11]);
    assert_eq!(locals(&session), ["id = 130", "mirrored = 189"]);
}

#[test]
#[ignore = "needs gdb"]
fn a_fault_stops_in_the_frame_of_the_shader() {
    let session = gdb("fault", "", "run; info locals");
    session.assert_says("run", &["Shader fault: mirror.comp:8: index out of bounds"]);
    assert_eq!(shown(&session), [(8, "tile[id % 64] = data.values[id];")]);
    assert_eq!(locals(&session), ["id = 70"]);

    gdb("fault", "", "set shader-stop-on-fault off; run").assert_says("run", &["test result: ok"]);
}

#[test]
#[ignore = "needs gdb"]
fn without_lines_or_on_request_the_rust_is_stepped_through() {
    for (scene, module, expected) in [
        ("stripped", "stripped_comp_spv", [".load(", ".store("]),
        ("water_as_rust", "water_frag_spv", ["let position: Vec2 = ", "let turn: Mat2 = "]),
    ] {
        let main = format!("debuggers::scenes::{scene}::{module}::translated::main::Invocation::main");
        let session = gdb(scene, "", &format!("break {main}; run; next; next; next; next; next; next"));
        let shown = shown(&session);
        for text in expected {
            assert!(shown.iter().any(|line| line.1.contains(text)), "expected `{text}` in {shown:?}");
        }
    }
}

#[test]
#[ignore = "needs gdb"]
fn one_of_several_slang_entry_points_is_stepped_through() {
    let session =
        gdb("sparks", "7", "break sprites.slang:40; run; info locals; next; step; next; bt; next; next; print spark");
    assert_eq!(lines(&session), [40, 41, 17, 18, 42, 43]);
    assert_eq!(shown(&session)[3].1, "spark.age += dt;");
    assert_eq!(locals(&session), ["dt = 0.5", "id = (7, 0, 0)"]);
    session.assert_says("bt", &[" advance (", "at sprites.slang:18", " move_sparks (", "at sprites.slang:41"]);
    session.assert_says("print spark", &["age: 0.5"]);
}

#[test]
#[ignore = "needs gdb"]
fn a_breakpoint_and_a_fault_are_at_the_lines_of_an_imported_file() {
    let session = gdb("histogram", "", "break exposure.wgsl:11; run; next; info locals; bt; continue");
    assert_eq!(lines(&session), [11, 15, 19]);
    assert_eq!(shown(&session)[1].1, "return u32(share * BINS);");
    assert_eq!(locals(&session), ["share = 1"]);
    session.assert_says("bt", &[" bin_of (", "at exposure.wgsl:15", "at histogram.wgsl:19"]);
    session.assert_says("continue", &["Shader fault: exposure.wgsl:19: index out of bounds"]);
}

#[test]
#[ignore = "needs gdb"]
fn printing_the_runtimes_own_data_does_no_harm() {
    let commands = "break blend.comp:18; run; print *self; call self.workgroup; call self.workgroup.0; \
        call self.shader; call self.state; print self.shader.args; bt full 3; print me + 1";
    let session = gdb("blend_glsl", "", commands);
    session.assert_says("print *self", &["tile = {[0] = 15, [1] = 16, [2] = 17, [3] = 18}"]);
    session.assert_says("call self.workgroup.0", &["<private to the runtime>"]);
    session.assert_says("call self.shader", &["data: Buffer(4194304 bytes)"]);
    session.assert_says("print self.shader.args", &["{bias: 10, scale: (0.5, 2.0)}"]);
    session.assert_says("print me + 1", &["= 1"]);
}

#[test]
#[ignore = "needs gdb"]
fn an_editor_can_unfold_the_globals() {
    let commands = ["-enable-pretty-printing", "-var-create it * self", "-var-list-children --all-values it.args"];
    let [enable, create, args] = commands.map(|command| format!("interpreter-exec mi {command:?}"));
    let list = args.replace("it.args", "it");
    let session = gdb("blend_glsl", "", &format!("break blend.comp:18; run; {enable}; {create}; {list}; {args}"));
    session.assert_says(&list, &[r#"exp="STEP",numchild="0",value="3""#]);
    session.assert_says(&args, &[r#"exp="scale",numchild="0",value="(0.5, 2.0)""#]);
}

#[test]
#[ignore = "needs gdb"]
fn a_backtrace_has_no_parameter_of_the_checks() {
    let session = gdb("blend_glsl_checked", "", "break blend.comp:18; run; bt 1");
    let (_, parameters) = session.answer("bt 1").split_once('(').unwrap();
    let names = parameters.split(", ").filter_map(|parameter| Some(parameter.split_once('=')?.0));
    assert_eq!(names.collect::<Vec<_>>(), ["self", "me", "found"]);
}

#[test]
#[ignore = "needs gdb"]
fn step_goes_from_a_trace_into_the_hit_shader_and_back() {
    let commands = "break camera.rgen:12; run; step; print gl_WorldRayOriginEXT; next; next; step; next; print payload.bounces; \
        print gl_InstanceCustomIndexEXT; bt; up; print gl_InstanceCustomIndexEXT + 0; info locals; print scene; down; next; next; next";
    let session = gdb("rays", "1", commands);
    // rustc puts the jump out of an `if` on its line.
    assert_eq!(lines(&session), [12, 11, 12, 13, 11, 15, 11, 15, 18]);
    session.assert_says("print gl_WorldRayOriginEXT", &["(10.0, 0.0, 0.0)"]);
    session.assert_says("print payload.bounces", &["= 2"]);
    session.assert_says("print gl_InstanceCustomIndexEXT", &["= 2"]);
    session.assert_says("print gl_InstanceCustomIndexEXT + 0", &["= 1"]);
    assert_eq!(locals(&session), ["origin = (10.0, 0.0, 1.0)"]);
    session.assert_says("print scene", &["<acceleration structure>"]);
    session.assert_says("bt", &["at mirror.rchit:15", "at mirror.rchit:13", " shoot (", "at camera.rgen:17"]);
}
