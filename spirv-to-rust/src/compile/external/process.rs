//! Runs a compiler in a temporary folder, on the copies of the shader's files.

use super::compiler::{Compiler, OUTPUT};
use super::staging::Staging;
use crate::compile::refusal;
use crate::error::{Error, ErrorKind, Result};
use crate::files::cant_write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{env, fs, io};

/// A compiler's message is cut after so many lines.
const MOST_LINES: usize = 60;

/// `texts` has the text of each copy.
pub fn run(compiler: &Compiler, arguments: &[String], staging: &Staging, texts: &[String]) -> Result<Vec<u8>> {
    let folder = TemporaryFolder::new().map_err(|error| cant_write(&env::temp_dir(), error))?;
    for (name, text) in staging.names().iter().zip(texts) {
        let path = folder.0.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(&path)).and_then(|()| fs::write(&path, text));
        written.map_err(|error| cant_write(&path, error))?;
    }
    let output = Command::new(&compiler.program).args(arguments).current_dir(&folder.0).stdin(Stdio::null()).output();
    let output = output.map_err(|error| {
        Error::new(ErrorKind::Compiler, format!("can't run {}: {error}", compiler.program.display()))
    })?;
    if let (true, Ok(module)) = (output.status.success(), fs::read(folder.0.join(OUTPUT))) {
        return Ok(module);
    }
    let said = staging.with_real_paths(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    let lines: Vec<&str> = said.lines().map(str::trim_end).filter(|line| !line.is_empty()).take(MOST_LINES).collect();
    let silence = format!("It says nothing, and ends with {}.", output.status);
    Err(refusal(compiler.name(), &if lines.is_empty() { silence } else { lines.join("\n") }))
}

/// The crates for this would add seconds to the clean build of every user, with source or without.
struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    fn new() -> io::Result<TemporaryFolder> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        loop {
            let path =
                env::temp_dir().join(format!("spirv-to-rust-{}-{}", std::process::id(), COUNT.fetch_add(1, Relaxed)));
            match fs::create_dir(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => return created.map(|()| TemporaryFolder(path)),
            }
        }
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
