//! `cargo bench -p conformance --bench c -- [FOLDER]`: C at `-O2` against scalar Rust in release.

use std::path::Path;
use std::process::Command;

use conformance::Result;
use conformance::bench::{self, Benchmark, RustBuilder};
use conformance::c::{self, Driver};
use conformance::process::{self, Scratch};
use conformance::rustc::Profile;
use spirv_to_rust::Translator;

const COMPILERS: [&str; 2] = ["gcc", "clang"];
const ROUNDS: usize = 7;

/// The contestant that `compiler` builds in `folder`, and the output of one run of it.
fn build(benchmark: &Benchmark, compiler: &str, library: &Path, folder: &Scratch) -> Result<(Command, Vec<u8>)> {
    let case = &benchmark.case;
    let translator =
        case.spec.iter().fold(Translator::new(), |translator, (&id, &bits)| translator.spec_bits(id, bits));
    let translation = translator.translate_file(&case.shader).map_err(|error| error.to_string())?;
    let source = translation.c(None).and_then(|source| source.write(&folder.0).map(|()| source));
    let source = source.map_err(|error| error.to_string())?;
    let drivers = [Driver::new(case, &translation, &source)?];
    let mut compiler = Command::new(compiler);
    compiler.args(["-std=c11", "-O2"]);
    let program = c::build_program(compiler, &source, &drivers, Some(library), folder)?;
    let contestant = || {
        let mut command = Command::new(&program);
        command.arg("0").current_dir(&folder.0);
        drivers[0].write_inputs(&folder.0).map(|()| command)
    };
    process::run_case(&mut contestant()?, 600)?;
    let output = drivers[0].output(&folder.0);
    Ok((contestant()?, output))
}

fn main() -> Result {
    let (scratch, library) = (Scratch::new()?, c::library()?);
    let rust = RustBuilder::new("", Profile::Release, &scratch)?;
    let mut head = vec!["Shader".into(), "Rust, ms".into()];
    head.extend(COMPILERS.map(|compiler| format!("{compiler} / Rust")));
    let (mut rows, mut ratios) = (vec![head], COMPILERS.map(|_| Vec::new()));
    for benchmark in bench::chosen("main")? {
        let folders = COMPILERS.map(|compiler| Scratch(scratch.0.join(compiler)));
        let program = rust.build(&benchmark, Translator::new(), &[("scalar", "options.threads(1)")])?;
        let (mut contestants, mut outputs) = (vec![program.contestant("scalar")], Vec::new());
        for (compiler, folder) in COMPILERS.iter().zip(&folders) {
            let (contestant, output) = build(&benchmark, compiler, &library, folder)?;
            contestants.push(contestant);
            outputs.push(output);
        }
        let timings =
            bench::time_in_turns(&benchmark, contestants, ROUNDS, &scratch).into_iter().collect::<Result<Vec<_>>>()?;
        if outputs.iter().any(|output| *output != timings[0].output) {
            return Err(format!("{}: C and Rust give different bytes", benchmark.name));
        }
        let mut row = vec![benchmark.name, format!("{:.0}", 1000.0 * timings[0].seconds)];
        for (timing, ratios) in timings[1..].iter().zip(&mut ratios) {
            ratios.push(timing.seconds / timings[0].seconds);
            row.push(format!("{:.2}", timing.seconds / timings[0].seconds));
        }
        rows.push(row);
    }
    let means =
        ratios.iter().filter_map(|ratios| bench::geometric_mean(ratios)).map(|mean| format!("{mean:.2}")).collect();
    rows.push([vec!["geometric mean".into(), String::new()], means].concat());
    bench::print_table(&rows);
    Ok(())
}
