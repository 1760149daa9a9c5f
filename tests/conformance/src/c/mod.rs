//! Compiling generated C, and programs that run cases on it.

mod driver;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use spirv_to_rust::CSource;

use crate::Result;
use crate::process::{self, Scratch};
use crate::rustc::{json_lines, tool};
pub use driver::Driver;

const TIME_LIMIT_SECONDS: u64 = 900;

/// The static library that `$SHADER_RUNTIME` names, or else one that is built now for this machine.
pub fn library() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("SHADER_RUNTIME") {
        // Compilers run in another folder.
        let found = std::fs::metadata(&path).and_then(|_| std::path::absolute(&path));
        return found.map_err(|error| format!("SHADER_RUNTIME names {}: {error}", path.display()));
    }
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
    command([setting("CC", "cc"), vec!["-std=c11".into()], setting("CFLAGS", "-O1")].concat())
}

/// The command that starts a program which [`link`] made, through `$EMULATOR` if that is set.
pub fn launcher(program: &Path) -> Command {
    command([setting("EMULATOR", ""), vec![program.into()]].concat())
}

/// The words of an environment variable.
fn setting(name: &str, default: &str) -> Vec<OsString> {
    std::env::var(name).unwrap_or(default.into()).split_whitespace().map(Into::into).collect()
}

fn command(words: Vec<OsString>) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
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
/// `$LDLIBS` names the system's libraries that the static one needs.
pub fn link(command: &mut Command, library: Option<&Path>, folder: &Path) -> Result<PathBuf> {
    if let Some(library) = library {
        command.arg(library).args(setting("LDLIBS", "-pthread -ldl"));
    }
    compile(command.args(["-lm", "-o", "program"]), folder)?;
    // A compiler for Windows adds the suffix, also when it runs on another system.
    let made = ["program.exe", "program"].map(|name| folder.join(name)).into_iter().find(|path| path.exists());
    made.ok_or_else(|| format!("{} made no program", command.get_program().display()))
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
