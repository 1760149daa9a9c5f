//! `cargo bench -p conformance --bench debug -- [FOLDER]`: dispatches as a user's `cargo test` builds them, with the
//! default checks. It compares today's with those of the first release, which it takes from git's history, and with
//! those under some settings of the profile.

use std::path::{Path, PathBuf};
use std::process::Command;

use conformance::Result;
use conformance::bench::{self, Benchmark};
use conformance::process::{self, Scratch};
use conformance::rustc::tool;
use spirv_to_rust::Translator;

const RELEASE: &str = "df446f6";
const ROUNDS: usize = 7;
const BUILD_SECONDS: u64 = 900;

/// A heading, and the lines of a user's `Cargo.toml`.
const SETTINGS: [(&str, &str); 2] = [
    ("runtime optimised", "[profile.dev.package.shader-runtime]\nopt-level = 3"),
    ("`opt-level = 1`", "[profile.dev]\nopt-level = 1"),
];

fn succeed(command: &mut Command) -> Result {
    let (status, errors) = process::run(command, BUILD_SECONDS)?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} failed:\n{errors}")) }
}

/// The sources of the release. Their dates are those of the commit, so cargo doesn't build them again.
fn release(scratch: &Scratch) -> Result<PathBuf> {
    let (archive, folder) = (scratch.0.join("release.tar"), process::kept_folder().join(RELEASE));
    succeed(Command::new("git").current_dir(process::workspace()).args(["archive", RELEASE, "-o"]).arg(&archive))?;
    std::fs::create_dir_all(&folder).map_err(|error| format!("can't create {}: {error}", folder.display()))?;
    succeed(Command::new("tar").current_dir(&folder).arg("-xf").arg(&archive))?;
    Ok(folder)
}

/// A program that runs the benchmark which its variant numbers. It has the parts of this package that make a case's
/// resources as modules of its own, since they must use its version of the runtime.
fn program_text(benchmarks: &[Benchmark]) -> Result<String> {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut text = String::from("#![allow(unused, unexpected_cfgs)]\nextern crate self as conformance;\n");
    for file in ["bench/mod.rs", "case.rs", "compare.rs", "resources.rs"] {
        text += &format!("#[path = {:?}] mod {};\n", sources.join(file), file.split(['/', '.']).next().unwrap_or(file));
    }
    text += "use {case::Case, compare::compare, resources::Resources};\n";
    text += "type Result<T = ()> = std::result::Result<T, String>;\n";
    let mut arms = String::new();
    for (number, Benchmark { case, name, .. }) in benchmarks.iter().enumerate() {
        case.compute.as_ref().ok_or(format!("{name} is no compute shader"))?;
        let translation = Translator::new().translate_file(&case.shader).map_err(|error| error.to_string())?;
        let prepare =
            conformance::driver::prepare(conformance::driver::entry_point(&translation.entry_points(), case)?);
        text += &format!("mod shader{number} {{ shader_runtime::include_shader!({:?}); }}\n", case.shader);
        arms += &format!(
            "\"{number}\" => {{
                use shader{number} as shader;
                {prepare}
                bench::serve(|| Ok({}), |()| bench::compute_output(&resources))
            }}\n",
            conformance::driver::run(case)
        );
    }
    let variants = format!("match variant {{ {arms} _ => Err(\"there is no such variant\".into()) }}");
    Ok(format!("{text}fn main() -> std::process::ExitCode {{ bench::contestant(|variant, case| {variants}) }}\n"))
}

/// Builds the program in a crate of its own, with the runtime of a checkout.
fn build(name: &str, checkout: &Path, settings: &str, text: &str) -> Result<PathBuf> {
    let folder = process::kept_folder().join(name);
    let manifest = format!(
        "[workspace]\n[package]\nname = \"user\"\nedition = \"2024\"\n[[bin]]\nname = \"user\"\npath = \"main.rs\"
        [dependencies]\nserde = {{ version = \"1\", features = [\"derive\"] }}\nserde_json = \"1\"
        shader-runtime = {{ path = {:?} }}\n{settings}\n",
        checkout.join("runtime")
    );
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(folder.join("Cargo.toml"), manifest))
        .and_then(|()| std::fs::write(folder.join("main.rs"), text))
        .map_err(|error| format!("can't write in {}: {error}", folder.display()))?;
    eprintln!("building {name}");
    succeed(tool("CARGO").current_dir(&folder).args(["build", "--target-dir", "target"]))?;
    Ok(folder.join("target/debug/user"))
}

fn main() -> Result {
    let (benchmarks, scratch) = (bench::chosen("small")?, Scratch::new()?);
    let (text, today) = (program_text(&benchmarks)?, process::workspace());
    let mut programs =
        vec![build("user-today", &today, "", &text)?, build("user-release", &release(&scratch)?, "", &text)?];
    for (number, (_, settings)) in SETTINGS.iter().enumerate() {
        programs.push(build(&format!("user-setting-{number}"), &today, settings, &text)?);
    }

    let settings = SETTINGS.iter().map(|(heading, _)| format!("ours / {heading}"));
    let mut rows = vec![["Shader", "ms", "0.1.0 / ours"].map(String::from).into_iter().chain(settings).collect()];
    let mut columns = vec![Vec::new(); programs.len() - 1];
    for (number, benchmark) in benchmarks.iter().enumerate() {
        let contestant = |program| {
            let mut command = Command::new(program);
            command.arg(number.to_string());
            command
        };
        let timings = bench::time_in_turns(benchmark, programs.iter().map(contestant).collect(), ROUNDS, &scratch);
        let timings = timings.into_iter().collect::<Result<Vec<_>>>()?;
        if timings.iter().any(|timing| timing.output != timings[0].output) {
            return Err(format!("{}: the outputs differ", benchmark.name));
        }
        let ours = timings[0].seconds;
        let ratios = [timings[1].seconds / ours].into_iter().chain(timings[2..].iter().map(|it| ours / it.seconds));
        let mut row = vec![benchmark.name.clone(), format!("{:.1}", 1000.0 * ours)];
        for (column, ratio) in columns.iter_mut().zip(ratios) {
            column.push(ratio);
            row.push(format!("{ratio:.2}"));
        }
        rows.push(row);
    }
    let means = columns.iter().filter_map(|ratios| bench::geometric_mean(ratios)).map(|mean| format!("{mean:.2}"));
    rows.push(["geometric mean", ""].map(String::from).into_iter().chain(means).collect());
    bench::print_table(&rows);
    Ok(())
}
