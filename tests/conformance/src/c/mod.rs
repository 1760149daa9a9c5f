//! Compiling generated C, and programs that run cases on it.

mod driver;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use spirv_to_rust::CSource;

use crate::Result;
use crate::process::{self, Scratch};
use crate::rustc::{json_lines, tool};
pub use driver::Driver;

const TIME_LIMIT_SECONDS: u64 = 900;

/// Builds the static library, and gives its path.
pub fn library() -> Result<PathBuf> {
    let output = tool("CARGO")
        .current_dir(process::workspace())
        .args(["build", "--quiet", "--release", "--package", "shader-runtime-c"])
        .args(["--message-format", "json-render-diagnostics"])
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("can't run cargo: {error}"))?;
    json_lines(&String::from_utf8_lossy(&output.stdout))
        .filter(|message| message["target"]["name"] == "shader_runtime_c")
        .find_map(|message| message["filenames"][0].as_str().map(PathBuf::from))
        .ok_or("the static library doesn't build".into())
}

/// `$CC` with `$CFLAGS`, or else `cc -O1`, for C11.
pub fn compiler() -> Command {
    let setting = |name, default: &str| std::env::var(name).unwrap_or(default.into());
    let line = format!("{} -std=c11 {}", setting("CC", "cc"), setting("CFLAGS", "-O1"));
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    command
}

/// Runs a compiler in `folder`. A warning is an error.
pub fn compile(command: &mut Command, folder: &Path) -> Result {
    command.args(["-Wall", "-Wextra", "-Werror"]).current_dir(folder);
    let (status, stderr) = process::run(command, TIME_LIMIT_SECONDS)?;
    let cause = stderr.lines().find(|line| line.contains("error") || line.contains("undefined")).unwrap_or(&stderr);
    status.success().then_some(()).ok_or_else(|| format!("{}: {cause}", command.get_program().display()))
}

/// Makes a program of the sources that `command` names, with the static library if it is given.
pub fn link(command: &mut Command, library: Option<&Path>, folder: &Path) -> Result<PathBuf> {
    if let Some(library) = library {
        command.arg(library).args(["-pthread", "-ldl"]);
    }
    compile(command.args(["-lm", "-o", "program"]), folder).map(|()| folder.join("program"))
}

/// A program that runs the driver whose number is its first argument. `source` is in `folder`, and
/// `library` is linked only if something needs it.
pub fn build_program(
    mut compiler: Command,
    source: &CSource,
    drivers: &[Driver],
    library: Option<&Path>,
    folder: &Scratch,
) -> Result<PathBuf> {
    // No prefix has a dot, so these names are free.
    folder.write("driver.main.h", include_str!("driver.h"))?;
    let main = folder.write("driver.main.c", &driver::program(source.prefix(), drivers))?;
    let library = library.filter(|_| source.needs_library() || drivers.iter().any(Driver::needs_library));
    link(compiler.arg(main).arg(format!("{}.c", source.prefix())), library, &folder.0)
}
