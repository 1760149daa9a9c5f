//! The C target, compiled by `$CC` with `$CFLAGS`, against the Rust target and as users call it.

mod checks;
mod hosts;
mod program;

use std::process::Command;

use shader_runtime::prelude::*;
use spirv_to_rust::{Extension, Translator};

use program::{Program, cpp_compiler, in_package};

/// A fault's message, with the tool's way to allow it.
fn as_in_c(fault: &Fault) -> String {
    let text = fault.to_string();
    let Some(((start, _), place)) = text.split_once("Options::new()").zip(fault.place()) else { return text };
    let words = format!("{:?}", fault.check());
    let name: String =
        words.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase())).collect();
    format!("{start}--allow {}={place}", &name[1..])
}

/// A module's path, and a function that does in Rust what dispatch.c does.
macro_rules! in_rust {
    ($path:literal $(, $($options:tt)+)?) => {{
        mod shader {
            shader_runtime::include_shader!($path $(, $($options)+)?);
        }
        let dispatch: fn(u32, &[u8]) -> (String, Vec<u8>) = |groups, bytes| {
            let (mut shader, data) = (shader::Shader::default(), Buffer::<[u8]>::from_bytes(bytes));
            shader.bind(0, 0, 0, &data);
            let outcome = catch(|| shader.dispatch([groups, 1, 1]));
            (outcome.err().map_or(String::new(), |fault| as_in_c(&fault)), data.to_bytes())
        };
        ($path, dispatch)
    }};
}
use in_rust;

#[test]
#[ignore = "needs a C compiler"]
fn float_modes_and_matrices_have_the_same_bits_as_in_rust() {
    let mut rng = fastrand::Rng::with_seed(1);
    // Finite, and half of them tiny.
    let mut word = |_| rng.u32(..) & if rng.bool() { 0xff7f_ffff } else { 0x80ff_ffff };
    let input: Vec<u8> = (0..16 * 32 * 20).map(&mut word).flat_map(u32::to_le_bytes).collect();
    for (groups, (path, rust)) in [
        (20, in_rust!("../end-to-end/shaders/language/toward_zero.comp.spv")),
        (20, in_rust!("../end-to-end/shaders/language/flushed.comp.spv")),
        (1, in_rust!("../end-to-end/shaders/matrices/forms.comp.spv", enable(all))),
    ] {
        let program = Program::dispatcher(path, Translator::new().enable_all(), &[]);
        assert!(program.dispatch(groups, &input) == (String::new(), rust(groups, &input).1), "{path}");
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn numbers_have_the_same_bits_as_in_rust() {
    const GROUPS: u32 = 100;
    let special = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, 1e-40, 65520.0, 2147483648.0, f32::INFINITY, f32::NAN, f32::MAX];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut number = |invocation: u32| match (invocation + u32::from(rng.u8(..8) == 0)) % 4 {
        0 => f32::from_bits(rng.u32(..)),
        1 => special[rng.usize(..special.len())],
        2 => rng.f32() * 3.0 - 1.5,
        _ => (rng.f32() - 0.5) * 2f32.powi(rng.i32(-8..16)),
    };
    let input: Vec<u8> = (0..GROUPS * 32 * 256).flat_map(|word| number(word / 256).to_le_bytes()).collect();
    let (path, rust) = in_rust!("shaders/numbers.comp.spv");
    // With these flags, a compiler would fuse products and sums wherever the processor can.
    let fusing: &[&str] =
        if cfg!(target_arch = "x86_64") { &["-std=gnu11", "-O2", "-march=native"] } else { &["-std=gnu11", "-O2"] };
    let (c, rust) =
        (Program::dispatcher(path, Translator::new(), fusing).dispatch(GROUPS, &input), rust(GROUPS, &input));
    assert_eq!((&*c.0, &*rust.0), ("", ""));
    assert_ne!(rust.1, input);
    let [c, rust] = [&c.1, &rust.1]
        .map(|bytes| bytes.as_chunks().0.iter().map(|word| f32::from_le_bytes(*word)).collect::<Vec<_>>());
    let mut wrong = std::collections::BTreeMap::new();
    for at in (0..c.len()).filter(|&at| c[at].to_bits() != rust[at].to_bits()) {
        wrong.entry(at % 256 - 16).or_insert((c[at], rust[at], &c[at / 256 * 256..][..8]));
    }
    assert!(wrong.is_empty(), "by result, C's value, Rust's and the first inputs: {wrong:?}");
}

/// Unlike the test above, this one leaves `fma` to the C library, and not to the processor.
#[test]
#[ignore = "needs a C compiler"]
fn fma_rounds_once() {
    let mut rng = fastrand::Rng::with_seed(1);
    // Products that are ties at 32 and at 64 bits, with addends that are too small for a type twice as wide.
    let (tiny, odd) = (1e-40, 134_217_729.0);
    let mut rows = vec![[4097.0, 4097.0, tiny], [4097.0, -4099.0, tiny], [odd, 67_108_865.0, tiny]];
    rows.extend([[odd, -67_108_867.0, tiny], [f64::INFINITY, 1.0, 1.0], [0.0, -1.0, -0.0], [1e-160, 1e-160, 5e-324]]);
    rows.resize_with(1024, || [(); 3].map(|()| (rng.f64() - 0.5) * 2f64.powi(rng.i32(-30..30))));
    let input: Vec<u8> = rows.iter().flat_map(|&[a, b, c]| [a, b, c, 0.0]).flat_map(f64::to_le_bytes).collect();
    let (path, rust) = in_rust!("shaders/fused.comp.spv");
    let (c, rust) = (Program::dispatcher(path, Translator::new(), &[]).dispatch(32, &input), rust(32, &input));
    assert_eq!((&*c.0, &*rust.0), ("", ""));
    assert_ne!(rust.1, input);
    for (row, (c, rust)) in rows.iter().zip(c.1.chunks(32).zip(rust.1.chunks(32))) {
        assert_eq!(c, rust, "{row:?}");
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn faults_have_the_same_messages_as_in_rust() {
    let (path, rust) = in_rust!("shaders/faults.comp.spv", strict, loop_limit = 100);
    let program = Program::dispatcher(path, Translator::new().strict().loop_limit(100), &[]);
    let mut wrong = Vec::new();
    for mistake in 0..=20 {
        let mut input = [0; 24];
        input[0] = mistake;
        let (c, rust) = (program.dispatch(1, &input), rust(1, &input));
        assert_eq!(rust.0.is_empty(), mistake == 0, "{mistake}");
        wrong.extend((c != rust).then(|| format!("C:    {}\nRust: {}", c.0, rust.0)));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Under a sanitizer, this also shows that the invocations which were waiting leak nothing.
#[test]
#[ignore = "needs a C compiler"]
fn races_and_divergent_barriers_have_the_same_messages_as_in_rust() {
    for (path, rust) in [
        in_rust!("../end-to-end/shaders/checks/byte_race.comp.spv", spec(BUG = true)),
        in_rust!("../end-to-end/shaders/checks/divergent_barrier.comp.spv", spec(BUG = true)),
        in_rust!("../end-to-end/shaders/checks/lock.comp.spv", spec(BUG = true)),
        in_rust!("../end-to-end/shaders/checks/reuse_race.comp.spv", spec(BUG = true)),
        in_rust!("../end-to-end/shaders/checks/same_value.comp.spv", spec(BUG = true)),
    ] {
        let program = |bug| Program::dispatcher(path, Translator::new().spec("BUG", bug), &["-DSR_USE_LIBRARY"]);
        let expected = rust(1, &[0; 32]);
        assert_ne!(expected.0, "", "{path}");
        assert_eq!(program(true).dispatch(1, &[0; 32]), expected, "{path}");
        assert_eq!(program(false).dispatch(1, &[0; 32]).0, "", "{path}");
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn text_from_the_module_stays_text() {
    let (path, rust) = in_rust!("shaders/hostile.spv");
    let program = Program::dispatcher(path, Translator::new(), &[]);
    let (printed, _) = program.dispatch(1, &[0; 32]);
    let (line, fault) = printed.split_once('\n').unwrap();
    assert!(line.ends_with(r#"%n%s"); abort(); //??/ 8\"#), "{line}");
    assert_eq!(fault, rust(1, &[0; 32]).0);
    conformance::c::compile(cpp_compiler().args(["-fsyntax-only", "-xc++", "shader.h"]), program.folder.path())
        .unwrap();
}

#[test]
#[ignore = "needs a C compiler"]
fn every_stage_runs_in_one_program() {
    let shaders = [
        ("control", "../end-to-end/shaders/stages/midpoints.tesc.spv", Translator::new()),
        ("covered", "../end-to-end/shaders/checks/covered.comp.spv", Translator::new().coverage(true)),
        ("edges", "shaders/edges.frag.spv", Translator::new()),
        ("geometry", "../end-to-end/shaders/stages/dashes.geom.spv", Translator::new()),
        ("mesh", "../end-to-end/shaders/stages/fan.mesh.spv", Translator::new().strict()),
        ("task", "../end-to-end/shaders/stages/fan.task.spv", Translator::new()),
        ("vertex", "../end-to-end/shaders/stages/quad.vert.spv", Translator::new()),
    ];
    let program = Program::build("api.c", &shaders, &[]);
    assert_eq!(program.output(&mut conformance::c::launcher(&program.path)), "");
}

#[test]
#[ignore = "needs a C compiler"]
fn ray_queries_and_the_ray_stages_run() {
    let rays = || Translator::new().enable(Extension::RayTracing).pedantic();
    let shaders = [
        ("queries", "../end-to-end/shaders/rays/queries.comp.spv", rays()),
        ("surface", "../end-to-end/shaders/rays/surface.rchit.spv", rays()),
        ("cutout", "../end-to-end/shaders/rays/cutout.rahit.spv", rays()),
        ("slabs", "../end-to-end/shaders/rays/slabs.rint.spv", rays()),
        ("mirror", "../end-to-end/shaders/rays/mirror.rchit.spv", rays()),
        (
            "library",
            "../end-to-end/shaders/rays/library.slang.spv",
            rays().allow(spirv_to_rust::Check::RayPayload, "shade"),
        ),
    ];
    let program = Program::build("rays.c", &shaders, &[]);
    let expected = "queries.comp:37: invalid ray into `scene`: its tmin 3.0 is above its tmax 1.0\n  in `depth`\n  to allow it: --allow invalid_ray=queries.comp:37";
    assert_eq!(program.output(&mut conformance::c::launcher(&program.path)), expected);
}

#[test]
#[ignore = "needs a C compiler"]
fn pixels_have_the_same_values_as_in_rust() {
    let shaders = [
        ("origin", "../end-to-end/shaders/stages/origin.frag.spv", Translator::new()),
        ("slope", "../end-to-end/shaders/discard/slope.wgsl.spv", Translator::new()),
    ];
    let program = Program::build("pixels.c", &shaders, &[]);
    assert_eq!(program.output(&mut conformance::c::launcher(&program.path)), "origin 0 3 1, discarded 1 0, slope 3");
}

#[test]
#[ignore = "needs a C compiler and gdb"]
fn gdb_steps_through_the_shader_and_over_a_barrier() {
    let program = Program::dispatcher("shaders/steps.comp.spv", Translator::new(), &["-O0", "-g", "-fno-sanitize=all"]);
    program.dispatch(1, &[0; 16]);
    let directory = format!("directory {}", in_package("shaders").display());
    let script = [
        &*directory,
        "break steps.comp:13 if id == 2",
        "run 1 16",
        "delete",
        "step",
        "next",
        "info locals",
        "bt 2",
        "finish",
        "next",
        "next",
        "next",
        "print id",
    ];
    let mut gdb = Command::new("gdb");
    gdb.args(["-nx", "-batch"]).args(script.iter().flat_map(|command| ["-ex", command])).arg(&program.path);
    let output = gdb.current_dir(&program.folder).output().unwrap();
    let transcript = String::from_utf8_lossy(&output.stdout);
    let mut rest = &*transcript;
    for expected in [
        "13\t    tile[id] = tripled(id);",
        "7\t    uint doubled = 2 * value;",
        "8\t    return doubled + value;",
        "doubled = 4",
        "steps.comp:13",
        "14\t    barrier();",
        "15\t    data.words[id] = tile[3 - id];",
        " = 2",
    ] {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("`{expected}` is missing from:\n{transcript}")).1;
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn elements_have_structs_with_their_layout_and_constants_have_macros() {
    let program =
        Program::build("stored.c", &[("bodies", "../source/shaders/layouts.comp.spv", Translator::new())], &[]);
    assert_eq!(program.output(&mut conformance::c::launcher(&program.path)), "105 42 2x3x1\n");
}

#[test]
#[ignore = "needs a C compiler and gdb"]
fn gdb_stops_in_the_shader_at_a_fault_that_the_library_finds() {
    let (module, flags) = ("../end-to-end/shaders/checks/reuse_race.comp.spv", ["-O0", "-g", "-fno-sanitize=all"]);
    let program = Program::dispatcher(module, Translator::new().spec("BUG", true), &flags);
    let (message, _) = program.dispatch(1, &[0; 1024]);
    let mut gdb = Command::new("gdb");
    gdb.args(["-nx", "-batch", "-x"]).arg(in_package("../../runtime/debugger/shader_gdb.py"));
    let output = gdb.args(["-ex", "run 1 1024"]).arg(&program.path).current_dir(&program.folder).output().unwrap();
    let transcript = String::from_utf8_lossy(&output.stdout);
    let (_, frame) = transcript.split_once(&format!("Shader fault: {message}\n")).expect(&transcript);
    let (site, _) = message.split_once(": ").unwrap();
    assert!(frame.contains(" fn_main (") && frame.contains(&format!(" at {site}\n")), "{frame}");
}
