//! Running cases as users of the C target would: a program for each unit, on the public header.

use std::path::PathBuf;
use std::process::Command;

use conformance::Result;
use conformance::c::{self, Driver, compile};
use spirv_to_rust::Translator;

use crate::Settings;
use crate::process::{self, Scratch};
use crate::report::Report;
use crate::unit::Unit;

pub fn run(units: &[Unit], settings: &Settings, report: &Report) -> Result {
    if settings.via.is_some() {
        return Err("--via and --options are for Rust".into());
    }
    let has_cases = units.iter().any(|unit| !unit.cases.is_empty());
    let runner = Runner { library: has_cases.then(c::library).transpose()?, settings, report };
    let scratch = Scratch::new()?;
    process::in_parallel(units, |unit| {
        // Dropping it removes the unit's files.
        let folder = Scratch(scratch.0.join(unit.id.to_string()));
        runner.run_unit(unit, &folder).unwrap_or_else(|problem| report.fail_unit(unit, problem));
    });
    Ok(())
}

struct Runner<'a> {
    library: Option<PathBuf>,
    settings: &'a Settings,
    report: &'a Report,
}

impl Runner<'_> {
    /// An error means that nothing of the unit has been reported.
    fn run_unit(&self, unit: &Unit, folder: &Scratch) -> Result {
        let translation = unit.translate(self.settings.applied_to(Translator::new()))?;
        let source = std::panic::catch_unwind(|| translation.c(None)).map_err(|_| "the C emitter panicked")?;
        let source = source.and_then(|source| source.write(&folder.0).map(|()| source));
        let source = source.map_err(|error| error.to_string())?;
        if let Some(compiler) = std::env::var_os("CXX") {
            let header = format!("{}.h", source.prefix());
            compile(Command::new(compiler).args(["-std=c++11", "-fsyntax-only", "-xc++", &header]), &folder.0)?;
        }
        if unit.cases.is_empty() {
            compile(c::compiler().args(["-c", &format!("{}.c", source.prefix())]), &folder.0)?;
            self.report.add(&unit.module, &Ok(()));
            return Ok(());
        }

        let drivers = unit.cases.iter().map(|(_, case)| Driver::new(case, &translation, &source));
        let drivers = drivers.collect::<Result<Vec<_>>>()?;
        let program = c::build_program(c::compiler(), &source, &drivers, self.library.as_deref(), folder)?;
        for (number, ((path, _), driver)) in unit.cases.iter().zip(&drivers).enumerate() {
            let mut command = c::launcher(&program);
            command.arg(number.to_string()).current_dir(&folder.0);
            let outcome = driver
                .write_inputs(&folder.0)
                .and_then(|()| run_program(&mut command, self.settings.timeout_seconds))
                .and_then(|()| driver.verify(&folder.0));
            self.report.add(path, &outcome);
        }
        Ok(())
    }
}

/// Any text on standard error is a failure, since some sanitizers only print.
fn run_program(command: &mut Command, seconds: u64) -> Result {
    let (status, stderr) = process::run(command, seconds)?;
    match stderr.lines().find(|line| line.contains(char::is_alphabetic)) {
        Some(problem) => Err(problem.into()),
        None if status.success() => Ok(()),
        None => Err(format!("crashed ({status})")),
    }
}
