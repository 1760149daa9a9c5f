//! Says what a release has that the working tree has lost or changed. `.ci/steps/released.sh` calls it.
//!
//! ```text
//! compatibility api RELEASED.json CURRENT.json          a crate, as rustdoc describes it
//! compatibility items RELEASED_TOOL TOOL MODULE...      what each tool makes of the modules
//! ```

mod c_header;
mod crate_api;
mod generated_rust;
mod listing;
mod surface;

use std::error::Error;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

use surface::Surface;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<ExitCode> {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let paths: Vec<&Path> = arguments.iter().map(Path::new).collect();
    let breaks = match paths[..] {
        [command, released, current] if command == "api" => {
            let released = crate_api::read(released)?;
            println!("compared {} items of {}", released.len(), current.display());
            released.breaks(&crate_api::read(current)?)
        }
        [command, released, current, ref modules @ ..] if command == "items" => {
            item_breaks(released, current, modules)?
        }
        _ => return Err("expected `api RELEASED.json CURRENT.json` or `items RELEASED_TOOL TOOL MODULE...`".into()),
    };
    breaks.iter().for_each(|problem| eprintln!("breaks the release: {problem}"));
    Ok(if breaks.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn item_breaks(released_tool: &Path, tool: &Path, modules: &[&Path]) -> Result<Vec<String>> {
    let (mut breaks, mut compared) = (Vec::new(), 0);
    for module in modules {
        // No program was written against a module that the release refused.
        if output(Command::new(released_tool).arg("--list").arg(module)).is_ok() {
            let found = items(released_tool, module)?.breaks(&items(tool, module)?);
            breaks.extend(found.iter().map(|problem| format!("{}: {problem}", module.display())));
            compared += 1;
        }
    }
    println!("compared the items of {compared} modules");
    if compared == 0 { Err("the released tool took none of the modules".into()) } else { Ok(breaks) }
}

/// All that a test can name of a module, in Rust and in C.
fn items(tool: &Path, module: &Path) -> Result<Surface> {
    let mut surface = Surface::default();
    listing::read(&output(Command::new(tool).arg("--list").arg(module))?, &mut surface);
    generated_rust::read(&output(Command::new(tool).arg(module))?, &mut surface);

    let folder = tempfile::tempdir()?;
    output(
        Command::new(tool).arg(module).args(["--emit", "c", "--prefix", c_header::PREFIX, "-o"]).arg(folder.path()),
    )?;
    let header = folder.path().join(c_header::PREFIX).with_extension("h");
    let clang = |flags: &[&str]| output(Command::new("clang").args(flags).arg(&header));
    c_header::read(&clang(&["-fsyntax-only", "-Xclang", "-ast-print"])?, &clang(&["-E", "-dM"])?, &mut surface);
    Ok(surface)
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("can't run {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
