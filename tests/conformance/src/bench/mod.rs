//! Timing a folder of benchmark cases in several ways, side by side.
//!
//! Each way is a *contestant*: a process that has loaded one case, and runs it once for each line
//! on its standard input. So runs can be interleaved, and each process can have its own environment.
//! [`serve`] is that process's loop, [`time_in_turns`] drives it, and [`RustBuilder`] makes such
//! programs from generated Rust.

#[cfg(feature = "runner")]
mod rust;
#[cfg(feature = "runner")]
mod timing;

use std::io::BufRead;
use std::process::ExitCode;
use std::time::Instant;

#[cfg(feature = "runner")]
pub use rust::{RustBuilder, RustProgram};
#[cfg(feature = "runner")]
pub use timing::{Benchmark, Timing, chosen, geometric_mean, print_table, time_in_turns};

use crate::{Case, Resources, Result};

/// Answers each line of standard input with the seconds that `run` took. After the first run, what
/// `output` makes of its result goes to the file that `BENCH_OUTPUT` names.
pub fn serve<T>(mut run: impl FnMut() -> Result<T>, output: impl FnOnce(T) -> Result<Vec<u8>>) -> Result {
    let path = std::env::var_os("BENCH_OUTPUT").ok_or("BENCH_OUTPUT isn't set")?;
    let mut output = Some(output);
    for _ in std::io::stdin().lock().lines().map_while(|line| line.ok()) {
        let start = Instant::now();
        let result = run()?;
        let seconds = start.elapsed().as_secs_f64();
        if let Some(output) = output.take() {
            std::fs::write(&path, output(result)?).map_err(|error| format!("can't write the output: {error}"))?;
        }
        println!("{seconds}");
    }
    Ok(())
}

/// A contestant's `main`: `PROGRAM VARIANT CASE.json`. A failure is the last line of standard error.
pub fn contestant(run: impl FnOnce(&str, &Case) -> Result) -> ExitCode {
    let arguments: Vec<_> = std::env::args().collect();
    let outcome = match &arguments[..] {
        [.., variant, path] => Case::load(path.as_ref()).and_then(|case| run(variant, &case)),
        _ => Err("expected a variant and a case".into()),
    };
    outcome.inspect_err(|problem| eprintln!("{problem}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The output of a compute benchmark, which is at binding 0 of set 0.
pub fn compute_output(resources: &Resources) -> Result<Vec<u8>> {
    let found = resources.bindings.iter().find(|(binding, _)| (binding.set, binding.binding) == (0, 0));
    Ok(found.ok_or("a benchmark's output must be at set 0, binding 0")?.1.to_bytes())
}
