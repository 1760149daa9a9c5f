//! The `shader` commands and the locals, which must be the same in gdb and lldb.

use debuggers::session::Transcript;
use debuggers::{gdb_session, lldb_session};

struct Debugger {
    run: fn(&str, &str, &str) -> Transcript,
    locals: &'static str,
    python: &'static str,
    /// Python for the scripts' `host.Debugger`.
    host: &'static str,
}

const GDB: Debugger =
    Debugger { run: gdb_session::gdb, locals: "info locals", python: "python", host: "gdb_setup.DEBUGGER" };
const LLDB: Debugger = Debugger {
    run: lldb_session::lldb,
    locals: "frame variable --no-args",
    python: "script",
    host: "lldb_setup.sessions[0].debugger",
};

macro_rules! in_both {
    ($($test:ident)+) => {$(
        mod $test {
            #[test]
            #[ignore = "needs gdb"]
            fn gdb() {
                super::$test(&super::GDB);
            }

            #[test]
            #[ignore = "needs lldb"]
            fn lldb() {
                super::$test(&super::LLDB);
            }
        }
    )+};
}

in_both! {
    every_compilers_globals_locals_and_invocations_are_shown
    no_option_adds_a_local
    a_value_has_the_names_and_the_layout_of_the_source
    a_name_means_what_it_does_in_the_source
    a_breakpoint_on_the_last_line_stops_only_those_that_run_it
    a_mistake_gets_a_reason
    a_table_says_who_waits_where
    a_quad_is_gathered
    a_cooperative_matrix_is_shown_whole
    a_watchpoint_stops_at_a_write_that_changes_nothing
    the_runtime_has_all_that_the_scripts_know_of
}

/// One shader as a compiler wrote it. Its lines are those of `neighbour`'s barrier, of the store to `tile`, and of
/// the store to `cells`.
struct Blend {
    scene: &'static str,
    file: &'static str,
    lines: [u32; 3],
    tile: &'static str,
}

const BLENDS: [Blend; 3] = [
    Blend { scene: "blend_glsl", file: "blend.comp", lines: [17, 24, 31], tile: "uint[4]" },
    Blend { scene: "blend_slang", file: "blend.slang", lines: [11, 20, 25], tile: "uint[4]" },
    Blend { scene: "blend_naga", file: "blend.wgsl", lines: [9, 17, 22], tile: "array<u32, 4>" },
];

fn every_compilers_globals_locals_and_invocations_are_shown(debugger: &Debugger) {
    for Blend { scene, file, lines: [barrier, to_tile, to_cells], tile } in BLENDS {
        let commands = format!(
            "tbreak {file}:{to_tile}; run; shader watch tile[2]; continue; tbreak {file}:{}; continue; \
             shader globals; print tile; print cells[0]; shader print args.bias; print STEP; shader print tile[me + 1u]; \
             print gl_LocalInvocationIndex; shader invocations me, tile[me]; shader watch cells[3]; continue",
            barrier + 1
        );
        let session = (debugger.run)(scene, "", &commands);
        session.assert_rows("shader globals", &[format!("workgroup memory {tile} tile = [15, 16, 17, 18]")]);
        session.assert_says("shader globals", &["args = {bias: 10, scale: (0.5, 2.0)}", "0, ... 1048560 more]"]);
        for (command, answer) in [
            ("print tile", &*format!("({tile}) tile = [15, 16, 17, 18]")),
            ("print cells[0]", ") cells[0] = 5"),
            ("shader print args.bias", ") args.bias = 10"),
            ("print STEP", ") STEP = 3"),
            ("shader print tile[me + 1u]", " = 16"),
            ("print gl_LocalInvocationIndex", " = 0"),
        ] {
            session.assert_says(command, &[answer]);
        }
        let waiting = |me| format!("({me}, 0, 0) is ready to go on from {file}:{barrier} {me} {}", 15 + me);
        let table = ["* (0, 0, 0) runs 0 15".into(), waiting(1), waiting(2), waiting(3)];
        session.assert_rows("shader invocations me, tile[me]", &table);

        let stops: Vec<_> = session.stops().collect();
        for (stop, write, line) in [
            (stops[1], "tile[2] = 17 (was 0), by invocation (2, 0, 0)", to_tile),
            (stops[3], "cells[3] = 15 (was 8), by invocation (3, 0, 0)", to_cells),
        ] {
            assert!(stop.contains(write) && stop.contains(&format!(" at {file}:{line}")), "{stop}");
        }
    }
}

fn no_option_adds_a_local(debugger: &Debugger) {
    for (scene, place, expected) in [
        ("blend_glsl_checked", "blend.comp:29", &["i", "me", "sum"][..]),
        ("blend_glsl_checked", "blend.comp:18", &["type"]),
        ("blend_slang_checked", "blend.slang:23", &["i", "id", "me", "sum"]),
        ("blend_wgsl_checked", "blend.wgsl:20", &["i", "me", "sum"]),
        ("blend_naga", "blend.wgsl:20", &["i", "me", "sum"]),
    ] {
        let rows =
            (debugger.run)(scene, "", &format!("tbreak {place}; run; {}", debugger.locals)).rows(debugger.locals);
        let mut names: Vec<_> = rows.iter().filter_map(|row| row.split(" = ").next()?.rsplit(' ').next()).collect();
        names.sort_unstable();
        assert_eq!(names, expected, "in {scene}");
    }
}

fn a_value_has_the_names_and_the_layout_of_the_source(debugger: &Debugger) {
    let light = "{baseColor: (0.25, 0.5, 1.0), range: 0.1, mode: -2, turn: [(1.0, 2.0), (3.0, 4.0)]}";
    let expected = [
        ("brightest", "Light", light),
        ("scene.lights[1]", "Light", light),
        ("scene.lights[1].turn[1].x", "float", "3.0"),
        ("scene.lights[STEP / 2].baseColor.bgr", "vec3", "(1.0, 0.5, 0.25)"),
        ("drift.zy", "vec2", "(3.0, 2.0)"),
        ("cells[2:5]", "uint[3]", "[7, 8, 0]"),
        ("cells[1048575]", "uint", "0"),
        ("found", "uint", "0"),
        ("ramp", "image", "<16x8 in R8G8B8A8Srgb>"),
        ("spares", "Spare[2]", "[<unbound>, <unbound>]"),
        ("gl_WorkGroupSize", "uvec3", "(4, 1, 1)"),
    ];
    let prints = expected.map(|(expression, ..)| format!("shader print {expression}"));
    let commands =
        format!("tbreak blend.comp:18; run; shader print /x tile[1]; shader print cells; {}", prints.join(";"));
    let session = (debugger.run)("blend_glsl", "", &commands);
    for (command, (expression, ty, value)) in prints.iter().zip(expected) {
        assert_eq!(session.rows(command)[0], format!("({ty}) {expression} = {value}"));
    }
    session.assert_says("shader print /x tile[1]", &[" = 0x10"]);
    session.assert_says("shader print cells", &["= [5, 6, 7, 8, 0, ", ", 0, ... 1048320 more]"]);
}

fn a_name_means_what_it_does_in_the_source(debugger: &Debugger) {
    for (line, me, count) in [(17, 10, 0), (19, 2, 3)] {
        let session = (debugger.run)("scopes", "2", &format!("tbreak scopes.comp:{line}; run; print me; print count"));
        session.assert_says("print me", &[&format!("= {me}\n")]);
        session.assert_says("print count", &[&format!("= {count}\n")]);
    }
}

fn a_breakpoint_on_the_last_line_stops_only_those_that_run_it(debugger: &Debugger) {
    for (line, name, value) in [(10, "kind", "= 1\n"), (20, "me", "= 3\n")] {
        let session = (debugger.run)("scopes", "", &format!("tbreak scopes.comp:{line}; run; print {name}"));
        session.assert_says(&format!("print {name}"), &[value]);
    }
}

fn a_mistake_gets_a_reason(debugger: &Debugger) {
    let expected = [
        ("shader print tile[4]", "the index is 4 but the length is 4"),
        ("print cells[me - 1]", "the index is -1 but the length is 1048576"),
        ("shader print tiles", "no `tiles` is in scope"),
        ("shader print args.gain", "there is no field `gain`, only bias, scale"),
        ("shader print drift.w", "this vector of 3 has no `w`"),
        ("shader print spares[0].unused", "<unbound>"),
        ("shader print tile[1 / 0]", "by zero"),
        ("shader print tile[", "can't read `tile[`"),
        ("shader print open(1)", "an expression has names"),
        ("shader watch me", "only a part of a buffer or of workgroup memory"),
        ("shader watch cells", "pick an element"),
    ];
    let commands = format!("shader globals; tbreak blend.comp:18; run; {}", expected.map(|it| it.0).join(";"));
    let session = (debugger.run)("blend_glsl", "", &commands);
    session.assert_says("shader globals", &["no shader is running"]);
    expected.into_iter().for_each(|(command, reason)| session.assert_says(command, &[reason]));
}

fn a_table_says_who_waits_where(debugger: &Debugger) {
    let expected = [
        "(0, 0, 0) waits at the barrier at split.comp:8 0",
        "(1, 0, 0) waits at the barrier at split.comp:8 1",
        "(2, 0, 0) waits at the barrier at split.comp:8 2",
        "(3, 0, 0) has ended",
        "(4, 0, 0) waits for its subgroup at split.comp:10 4",
        "* (5, 0, 0) runs 5",
        "(6, 0, 0) to (7, 0, 0) hasn't started",
    ];
    (debugger.run)("split", "", "run; shader invocations me").assert_rows("shader invocations me", &expected);

    // The others wait in `main`, so they have none of `neighbour`'s variables.
    let session = (debugger.run)("blend_glsl", "1", "tbreak blend.comp:17; run; shader invocations type, drift.y");
    let expected = [
        "(0, 0, 0) waits at the barrier at blend.comp:17 1 2.0",
        "* (1, 0, 0) runs 2 2.0",
        "(2, 0, 0) is ready to go on from blend.comp:26 - 2.0",
    ];
    session.assert_rows("shader invocations type, drift.y", &expected);
}

fn a_cooperative_matrix_is_shown_whole(debugger: &Debugger) {
    let commands = format!(
        "tbreak tiles.comp:23; run; shader print tile; shader print line; {}; shader globals; tbreak tiles.comp:23; \
         continue; shader print tile[1]; tbreak tiles.comp:28; continue; shader print tile[0]; shader print marks",
        debugger.locals
    );
    let session = (debugger.run)("tiles", "", &commands);
    let rows = [
        "(coopmat<float16_t, 2, 8>) tile = [[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0],",
        "[9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0]]",
    ];
    session.assert_rows("shader print tile", &rows);
    session.assert_says("shader print line", &["(coopmat<int, 1, 4>) line = [[3, 3, 3, 3]]"]);
    session.assert_says(debugger.locals, &["[7, 7]", "[3, 3, 3, 3]", "pair = (1.5, -65536.0)"]);
    let narrow = ["bfloat16_t[2]", "wide = [1.5, -65536.0]", "bytes = [-448.0, 0.005859375]", "bytes = [57344.0, inf]"];
    session.assert_says("shader globals", &narrow);
    // Within the loop that writes it, only the invocation's own elements are known.
    session.assert_says("shader print tile[1]", &["[?, ?, ?, ?, ?, ?, 15.0, -16.0]"]);
    session.assert_says("shader print tile[0]", &["[-1.0, -2.0, -3.0, -4.0, -5.0, -6.0, -7.0, -8.0]"]);
    // Another invocation has written this element.
    session.assert_says("shader print marks", &["[[7, 7],", "[1, 7]]"]);
}

fn a_quad_is_gathered(debugger: &Debugger) {
    let commands = "b slope.frag:7; run; shader gather height; shader invocations color.w; continue; print height";
    let session = (debugger.run)("slope", "", commands);
    session.assert_rows("shader gather height", &["(0, 0) 0.25", "(1, 0) 0.75", "(0, 1) 0.75", "* (1, 1) 2.25"]);
    let expected = ["(0, 1) waits for its subgroup at slope.frag:8 1.0", "* (1, 1) runs 0.0"];
    session.assert_rows("shader invocations color.w", &expected);
    // The breakpoint is on again, for the next quad.
    session.assert_says("print height", &["= 1.25"]);

    let session = (debugger.run)("mirror", "126", "b mirror.comp:11; run; shader gather mirrored");
    let expected = ["(0, 0, 0) to (61, 0, 0) hasn't come by since", "(62, 0, 0) 65", "(63, 0, 0) 64"];
    session.assert_rows("shader gather mirrored", &expected);
}

fn a_watchpoint_stops_at_a_write_that_changes_nothing(debugger: &Debugger) {
    let session = (debugger.run)("mirror", "", "tbreak mirror.comp:7; run; shader watch tile[0]; continue; continue");
    let stops: Vec<_> = session.stops().collect();
    assert!(stops[1].contains("tile[0] = 0 (was 0), by invocation (0, 0, 0) of workgroup (0, 0, 0)"), "{}", stops[1]);
    // The runtime has cleared the memory in between, which is no write of the shader's.
    assert!(stops[2].contains("tile[0] = 64 (was 0), by invocation (0, 0, 0) of workgroup (1, 0, 0)"), "{}", stops[2]);
}

fn the_runtime_has_all_that_the_scripts_know_of(debugger: &Debugger) {
    let Debugger { python, host, .. } = debugger;
    let check = format!("{python} print(shader_debugger.layout.missing(shader_debugger.{host}))");
    let add_one = format!("{python} shader_debugger.layout.FIELDS[shader_debugger.layout.IDS].append('gone')");
    let session = (debugger.run)("blend_glsl", "", &format!("{python} import shader_debugger; {add_one}; {check}"));
    assert_eq!(session.rows(&check), ["['shader_runtime::exec::ids::Ids.gone']"]);
}
