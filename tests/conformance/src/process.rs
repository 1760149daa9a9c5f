//! Child processes, threads and scratch folders, for every target.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use crate::Result;

/// Runs a command, and returns its status and standard error. It is killed after `seconds`.
pub fn run(command: &mut Command, seconds: u64) -> Result<(ExitStatus, String)> {
    let program = command.get_program().display().to_string();
    let spawned = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.map_err(|error| format!("can't run {program}: {error}"))?;
    let mut stderr = child.stderr.take().expect("it is piped");
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(stderr.read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).into_owned()))
    });
    let text = receiver.recv_timeout(Duration::from_secs(seconds));
    let status = if text.is_err() { child.kill() } else { Ok(()) }.and_then(|()| child.wait());
    let text = text.map_err(|_| format!("no result after {seconds} s"))?;
    status.and_then(|status| Ok((status, text?))).map_err(|error| format!("lost {program}: {error}"))
}

/// Runs a program that exits with 0 if it passes. It gives its standard error, whose last line is else the reason.
pub fn run_case(command: &mut Command, seconds: u64) -> Result<String> {
    let (status, stderr) = run(command, seconds)?;
    match (status.code(), stderr.lines().last()) {
        (Some(0), _) => Ok(stderr),
        (Some(1), Some(problem)) => Err(problem.into()),
        (_, last) => Err(format!("crashed ({status}) {}", last.unwrap_or_default())),
    }
}

/// How many threads can run at once.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Calls `work` for each item, on all cores.
pub fn in_parallel<T>(items: impl IntoIterator<Item = T, IntoIter: Send>, work: impl Fn(T) + Sync) {
    let items = Mutex::new(items.into_iter());
    let next = || items.lock().expect("an iterator doesn't panic").next();
    thread::scope(|scope| {
        for _ in 0..cores() {
            // Each thread gets as much stack as rustc has, since that is where the macro runs the translator.
            let builder = thread::Builder::new().stack_size(8 << 20);
            builder.spawn_scoped(scope, || std::iter::from_fn(next).for_each(&work)).expect("a thread can be started");
        }
    });
}

/// The root of the checkout.
pub fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The runner's part of cargo's target folder, which is kept from run to run.
pub fn kept_folder() -> PathBuf {
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| workspace().join("target"), PathBuf::from);
    std::path::absolute(&target).unwrap_or(target).join("conformance")
}

/// A folder for this run alone, which is removed when it is dropped.
pub struct Scratch(pub PathBuf);

impl Scratch {
    /// Makes the folder.
    pub fn new() -> Result<Self> {
        let path = kept_folder().join(format!("run-{}", std::process::id()));
        std::fs::create_dir_all(&path).map_err(|error| format!("can't create {}: {error}", path.display()))?;
        Ok(Self(path))
    }

    /// Writes a file in the folder, and gives its path.
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        std::fs::write(&path, text).map_err(|error| format!("can't write {}: {error}", path.display()))?;
        Ok(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}
