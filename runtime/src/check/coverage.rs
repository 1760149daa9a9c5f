//! Line coverage of a shader's source, as LCOV.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::{Site, current};

/// Names the file that each process adds its counts to when it exits.
const VARIABLE: &str = "SHADER_COVERAGE";

/// Where a report finds the text of a source file.
#[doc(hidden)]
pub enum Origin {
    Path(&'static str),
    /// The file wasn't found on disk, but the module embeds it.
    Text(&'static str),
}

/// Each source file of a module, under the name that a [`Site`] has for it.
type Files = &'static [(&'static str, Origin)];

/// The counters of one module.
#[doc(hidden)]
pub struct Coverage<const N: usize> {
    folder: &'static str,
    files: Files,
    sites: [&'static Site; N],
    hits: [AtomicU64; N],
    registered: Once,
}

struct Module {
    folder: &'static str,
    files: Files,
    sites: &'static [&'static Site],
    hits: &'static [AtomicU64],
}

static MODULES: Mutex<Vec<Module>> = Mutex::new(Vec::new());

fn modules() -> MutexGuard<'static, Vec<Module>> {
    MODULES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<const N: usize> Coverage<N> {
    pub const fn new(sites: [&'static Site; N]) -> Self {
        Self { folder: "", files: &[], sites, hits: [const { AtomicU64::new(0) }; N], registered: Once::new() }
    }

    pub const fn of_files(mut self, files: Files) -> Self {
        self.files = files;
        self
    }

    /// Sets the folder that source names are relative to. Code from version 0.1.0 calls it in place of
    /// `of_files`.
    pub const fn beside(mut self, folder: &'static str) -> Self {
        self.folder = folder;
        self
    }

    /// Counts one execution. Helper invocations don't count, since a test can't observe what they compute.
    #[inline]
    pub fn hit(&'static self, counter: usize) {
        if !current::is_helper() && self.hits[counter].fetch_add(1, Relaxed) == 0 {
            self.registered.call_once(|| {
                register(Module { folder: self.folder, files: self.files, sites: &self.sites, hits: &self.hits })
            });
        }
    }
}

fn register(module: Module) {
    unsafe extern "C" {
        fn atexit(callback: extern "C" fn()) -> std::ffi::c_int;
    }

    extern "C" fn save_at_exit() {
        if let Some(path) = std::env::var_os(VARIABLE).filter(|path| !path.is_empty())
            && let Err(error) = add_to_file(path.as_ref())
        {
            // An `atexit` callback must not unwind, so a failure to write to stderr is ignored.
            let _ = writeln!(io::stderr(), "can't add shader coverage to {}: {error}", path.display());
        }
    }

    let mut modules = modules();
    if modules.is_empty() {
        // SAFETY: this is C's `atexit`, and the callback touches only statics. Rust's test harness
        // offers no other moment after the last test.
        unsafe { atexit(save_at_exit) };
    }
    modules.push(module);
}

/// Hits by file and line.
#[derive(Default)]
struct Report(BTreeMap<String, BTreeMap<u32, u64>>);

impl Report {
    fn of_this_process() -> Self {
        let mut report = Self::default();
        for module in modules().iter() {
            // A line with several counters ran as often as the busiest of them.
            let mut lines = BTreeMap::<(&str, u32), u64>::new();
            for (site, hits) in module.sites.iter().zip(module.hits) {
                if let Some(line) = site.line_number() {
                    let count = lines.entry((site.source.name, line)).or_default();
                    *count = hits.load(Relaxed).max(*count);
                }
            }
            let mut paths = BTreeMap::new();
            for ((name, line), hits) in lines {
                report.add(paths.entry(name).or_insert_with(|| module.locate(name)).clone(), line, hits);
            }
        }
        report
    }

    fn add(&mut self, file: String, line: u32, hits: u64) {
        let count = self.0.entry(file).or_default().entry(line).or_default();
        *count = count.saturating_add(hits);
    }

    /// Adds what [`Self::to_lcov`] wrote. `None` if the text is anything else.
    fn add_lcov(&mut self, text: &str) -> Option<()> {
        let mut file = None;
        for entry in text.lines().filter(|&entry| entry != "end_of_record") {
            match entry.split_once(':')? {
                ("SF", name) => file = Some(name),
                ("DA", counts) => {
                    let (line, hits) = counts.split_once(',')?;
                    self.add(file?.into(), line.parse().ok()?, hits.parse().ok()?);
                }
                ("LF" | "LH", _) => {}
                _ => return None,
            }
        }
        Some(())
    }

    fn to_lcov(&self) -> String {
        let mut text = String::new();
        for (file, lines) in &self.0 {
            let _ = writeln!(text, "SF:{file}");
            for (line, hits) in lines {
                let _ = writeln!(text, "DA:{line},{hits}");
            }
            let reached = lines.values().filter(|&&hits| hits > 0).count();
            let _ = writeln!(text, "LF:{}\nLH:{reached}\nend_of_record", lines.len());
        }
        text
    }
}

impl Module {
    /// The full path of a file with this source's text, or failing that its name.
    fn locate(&self, name: &str) -> String {
        let path = match self.files.iter().find(|(known, _)| *known == name) {
            Some((_, Origin::Path(path))) => Ok(path.into()),
            Some((_, Origin::Text(text))) => write_copy(name, text),
            None => Path::new(self.folder).join(name).canonicalize(),
        };
        path.map_or_else(|_| name.into(), |path| path.display().to_string()).replace(['\n', '\r'], " ")
    }
}

/// Writes an embedded source to a file beside the program, in a folder that is named by its hash.
fn write_copy(name: &str, text: &str) -> io::Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    (name, text).hash(&mut hasher);
    let folder = std::env::current_exe()?.with_file_name("shader-sources").join(format!("{:016x}", hasher.finish()));
    std::fs::create_dir_all(&folder)?;
    let path = folder.join(name.replace(|c: char| !c.is_alphanumeric() && !".-".contains(c), "_"));
    // Without truncation, a process that writes the same text at the same time does no harm.
    File::options().write(true).create(true).truncate(false).open(&path)?.write_all(text.as_bytes())?;
    Ok(path)
}

fn add_to_file(path: &Path) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.lock()?;
    let mut earlier = String::new();
    file.read_to_string(&mut earlier)?;
    let mut report = Report::of_this_process();
    report.add_lcov(&earlier).ok_or_else(|| io::Error::other("it holds something else, and is left as it is"))?;
    let text = report.to_lcov();
    file.rewind()?;
    file.write_all(text.as_bytes())?;
    file.set_len(text.len() as u64)
}

/// The line coverage so far, as LCOV, of every shader with the macro option `coverage` that this
/// process has run.
///
/// To merge the coverage of a whole test run, name a file in the environment variable
/// `SHADER_COVERAGE` instead: each process adds its counts to it when it exits.
pub fn coverage_lcov() -> String {
    Report::of_this_process().to_lcov()
}
