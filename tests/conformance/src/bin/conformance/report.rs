//! The runner's output: a line for each failure, and the totals.

use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use conformance::Result;
use conformance::harness::one_line;

use crate::unit::Unit;

#[derive(Default)]
pub struct Report {
    passed: AtomicUsize,
    failed: AtomicUsize,
}

impl Report {
    /// Counts a case, or a module that no case names.
    pub fn add(&self, path: &Path, outcome: &Result) {
        match outcome {
            Ok(()) => self.passed.fetch_add(1, Relaxed),
            Err(problem) => {
                println!("FAIL {}: {}", path.display(), one_line(problem));
                self.failed.fetch_add(1, Relaxed)
            }
        };
    }

    /// Fails everything that depends on a module.
    pub fn fail_unit(&self, unit: &Unit, problem: String) {
        let outcome = Err(problem);
        if unit.cases.is_empty() {
            self.add(&unit.module, &outcome);
        }
        unit.cases.iter().for_each(|(path, _)| self.add(path, &outcome));
    }

    pub fn finish(self) -> ExitCode {
        let (passed, failed) = (self.passed.into_inner(), self.failed.into_inner());
        println!("{passed} passed, {failed} failed");
        if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
