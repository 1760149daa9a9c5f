//! Finding benchmarks, timing contestants in turns, and printing the result.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::case::find_files;
use crate::process::{self, Scratch};
use crate::{Case, Result};

/// A contestant is not run again once it has run this often and for this long.
const LEAST_RUNS: usize = 3;
const ENOUGH_SECONDS: f64 = 2.0;

/// A case to be timed.
pub struct Benchmark {
    /// The file's stem.
    pub name: String,
    /// The file, as an absolute path.
    pub path: PathBuf,
    /// What it says.
    pub case: Case,
}

/// How one contestant did.
pub struct Timing {
    /// The time of its quickest run.
    pub seconds: f64,
    /// The output of its first run.
    pub output: Vec<u8>,
}

/// The cases under the paths on the command line, or without any those of the folder `default` in `benches/cases`.
pub fn chosen(default: &str) -> Result<Vec<Benchmark>> {
    let mut paths = arguments();
    if paths.is_empty() {
        paths.push(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/cases").join(default));
    }
    let folders: Vec<_> = paths.iter().map(|path| load(path)).collect::<Result<_>>()?;
    Ok(folders.into_iter().flatten().collect())
}

/// The paths on the command line of `cargo bench`. Cargo starts a benchmark in its package's
/// folder, so a relative one is taken from where the shell was, or else from the workspace.
fn arguments() -> Vec<PathBuf> {
    let resolve = |path: PathBuf| {
        let from_shell = std::env::var_os("PWD").map(|folder| Path::new(&folder).join(&path));
        from_shell.filter(|path| path.exists()).unwrap_or_else(|| process::workspace().join(path))
    };
    std::env::args_os().skip(1).filter(|argument| argument != "--bench").map(PathBuf::from).map(resolve).collect()
}

/// The cases at or under `path`, in order.
fn load(path: &Path) -> Result<Vec<Benchmark>> {
    let files = path.canonicalize().and_then(|path| find_files(&path, "json"));
    let files = files.map_err(|error| format!("can't read {}: {error}", path.display()))?;
    if files.is_empty() {
        return Err(format!("{} holds no case", path.display()));
    }
    let benchmark = |path: PathBuf| {
        let case = Case::load(&path).map_err(|problem| format!("{}: {problem}", path.display()))?;
        Ok(Benchmark { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), path, case })
    };
    files.into_iter().map(benchmark).collect()
}

struct Running {
    child: Child,
    answers: BufReader<ChildStdout>,
    output: PathBuf,
    log: PathBuf,
    times: Vec<f64>,
}

impl Running {
    fn start(mut command: Command, benchmark: &Benchmark, files: &Path) -> std::io::Result<Self> {
        let (output, log) = (files.with_extension("bin"), files.with_extension("log"));
        command.arg(&benchmark.path).env("BENCH_OUTPUT", &output);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&log)?).spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { child, answers, output, log, times: Vec::new() })
    }

    fn take_turn(&mut self) -> Result {
        if self.times.len() >= LEAST_RUNS && self.times.iter().sum::<f64>() > ENOUGH_SECONDS {
            return Ok(());
        }
        let mut answer = String::new();
        let asked = writeln!(self.child.stdin.as_ref().expect("it is piped"));
        let seconds = asked.and_then(|()| self.answers.read_line(&mut answer)).ok().and(answer.trim().parse().ok());
        self.times.push(seconds.ok_or_else(|| self.last_message())?);
        Ok(())
    }

    fn last_message(&self) -> String {
        let log = std::fs::read_to_string(&self.log).unwrap_or_default();
        log.lines().rfind(|line| !line.is_empty() && !line.starts_with("note:")).unwrap_or("it crashed").into()
    }

    fn timing(&self) -> Result<Timing> {
        let output = std::fs::read(&self.output).map_err(|error| format!("there is no output: {error}"))?;
        Ok(Timing { seconds: self.times.iter().copied().fold(f64::INFINITY, f64::min), output })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Waiting closes its input first, which ends it.
        let _ = self.child.wait();
    }
}

/// Starts each command with the case's path as its last argument, and lets them run in turns.
pub fn time_in_turns(
    benchmark: &Benchmark,
    contestants: Vec<Command>,
    rounds: usize,
    scratch: &Scratch,
) -> Vec<Result<Timing>> {
    let start = |(index, command)| {
        Running::start(command, benchmark, &scratch.0.join(format!("contestant-{index}")))
            .map_err(|error| format!("can't start it: {error}"))
    };
    let mut running: Vec<Result<Running>> = contestants.into_iter().enumerate().map(start).collect();
    for _ in 0..rounds {
        for contestant in &mut running {
            if let Ok(Err(problem)) = contestant.as_mut().map(Running::take_turn) {
                *contestant = Err(problem);
            }
        }
    }
    running.into_iter().map(|contestant| contestant?.timing()).collect()
}

/// `None` if there are no ratios.
pub fn geometric_mean(ratios: &[f64]) -> Option<f64> {
    (!ratios.is_empty()).then(|| (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp())
}

/// Prints a Markdown table. The first row is its head, and every column but the first has numbers.
pub fn print_table(rows: &[Vec<String>]) {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let print = |cell: &dyn Fn(usize, usize) -> String| {
        let cells: Vec<_> = widths.iter().enumerate().map(|(column, &width)| cell(column, width)).collect();
        println!("| {} |", cells.join(" | "));
    };
    for (index, row) in rows.iter().enumerate() {
        print(&|column, width| match column {
            0 => format!("{:<width$}", row[column]),
            _ => format!("{:>width$}", row[column]),
        });
        if index == 0 {
            print(&|column, width| "-".repeat(width - 1) + if column == 0 { "-" } else { ":" });
        }
    }
}
