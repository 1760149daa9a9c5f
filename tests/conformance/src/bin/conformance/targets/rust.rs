//! Running cases as users would: generated Rust, called through the public API.
//!
//! Many units share a program, since starting rustc and linking cost more than a small module
//! does. Each case runs in a process of its own, so a crash or a hang fails only that case.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use conformance::rustc::{Profile, Rustc};
use conformance::{Case, Result, driver, harness};
use spirv_to_rust::{EntryPoint, Translator};

use crate::process::{self, Scratch};
use crate::report::Report;
use crate::unit::{Unit, entry_point};
use crate::{Settings, Via};

const MAX_UNITS_PER_PROGRAM: usize = 40;

/// A way to build generated Rust.
pub struct Flavor {
    /// Cargo features of this package or its dependencies.
    pub features: &'static str,
    pub profile: Profile,
    /// The same options for the macro and for the translator.
    pub macro_options: &'static str,
    pub translator: fn() -> Translator,
    /// An expression that changes the `options` of each run.
    pub run_options: &'static str,
}

/// As `cargo test` builds it, with overflow checks.
pub const SCALAR: Flavor = Flavor {
    features: "",
    profile: Profile::Debug,
    macro_options: "",
    translator: Translator::new,
    run_options: "options",
};

/// Lanes, with run options that make it an error to fall back to scalar code.
pub const LANES: Flavor = Flavor {
    features: "shader-runtime/lanes",
    profile: Profile::Light,
    macro_options: "lanes",
    translator: || Translator::new().lanes(true),
    run_options: "options.lanes(true)",
};

pub fn run(flavor: &Flavor, units: &[Unit], settings: &Settings, report: &Report) -> Result {
    let runner = Runner {
        rustc: Rustc::new(flavor.features, flavor.profile)?,
        scratch: Scratch::new()?,
        flavor,
        settings,
        report,
    };
    let per_program = units.len().div_ceil(process::cores()).clamp(1, MAX_UNITS_PER_PROGRAM);
    process::in_parallel(units.chunks(per_program), |units| {
        let written =
            units.iter().filter_map(|unit| runner.write(unit).map_err(|problem| report.fail_unit(unit, problem)).ok());
        runner.compile_and_run(written.collect());
    });
    Ok(())
}

struct Runner<'a> {
    flavor: &'a Flavor,
    settings: &'a Settings,
    report: &'a Report,
    rustc: Rustc,
    scratch: Scratch,
}

/// A unit whose Rust is on disk.
struct Written<'a> {
    unit: &'a Unit,
    files: Vec<PathBuf>,
    /// For each case, the path of the function that runs it.
    drivers: Vec<Result<String>>,
}

impl Runner<'_> {
    fn write<'a>(&self, unit: &'a Unit) -> Result<Written<'a>> {
        let translation = unit.translate(self.settings.applied_to((self.flavor.translator)()))?;
        let mut files = Vec::new();
        let mut text = match self.settings.via.unwrap_or(if unit.cases.is_empty() { Via::File } else { Via::Macro }) {
            Via::File => {
                files.push(self.scratch.write(&format!("shader_{}.rs", unit.id), &translation.rust())?);
                format!("#[path = {:?}] mod shader;\n", files[0])
            }
            Via::Macro => {
                let path = std::path::absolute(&unit.module).map_err(|error| error.to_string())?;
                let spec: String = unit.spec.iter().map(|(id, bits)| format!("{id} = {bits},")).collect();
                let options: [&str; _] = [
                    &format!("enable(all), spec_bits({spec})"),
                    self.flavor.macro_options,
                    if self.settings.is_pedantic { "pedantic" } else { "" },
                    &self.settings.macro_options,
                ];
                let options: Vec<_> = options.into_iter().filter(|option| !option.is_empty()).collect();
                format!("mod shader {{ shader_runtime::include_shader!({path:?}, {}); }}\n", options.join(", "))
            }
        };
        // Only scalar code has cooperative matrices.
        let has_matrices = String::from_utf8_lossy(&std::fs::read(&unit.module).map_err(|error| error.to_string())?)
            .contains("SPV_KHR_cooperative_matrix");
        let run_options = if has_matrices { SCALAR.run_options } else { self.flavor.run_options };
        let entry_points = translation.entry_points();
        let mut drivers = Vec::new();
        for (_, case) in &unit.cases {
            let driver = entry_point(&entry_points, case)
                .map(|entry| (entry, format!("unit_{}::run_{}", unit.id, entry.module)));
            if let Ok((entry, name)) = &driver
                && !drivers.contains(&Ok(name.clone()))
            {
                text += &Self::driver(entry, case, run_options);
            }
            drivers.push(driver.map(|(_, name)| name));
        }
        files.push(self.scratch.write(&format!("unit_{}.rs", unit.id), &text)?);
        Ok(Written { unit, files, drivers })
    }

    /// The function that runs cases like `case`.
    fn driver(entry: &EntryPoint, case: &Case, run_options: &str) -> String {
        let (module, prepare, run) = (&entry.module, driver::prepare(entry), driver::run(case));
        let run = match case.compute {
            Some(_) => run.into(),
            None => format!("conformance::harness::verify_frame(case, &{run}, {})?", driver::put_channels(entry)),
        };
        format!(
            "#[allow(non_snake_case)]
            pub fn run_{module}(case: &conformance::Case) -> conformance::Result {{
                {prepare}
                let options = {run_options};
                {run};
                resources.verify()
            }}\n"
        )
    }

    /// Compiles the units as one program, leaving out those that rustc complains of.
    fn compile_and_run(&self, mut units: Vec<Written>) {
        let Some(first) = units.first() else { return };
        let program = self.scratch.0.join(format!("batch_{}{}", first.unit.id, std::env::consts::EXE_SUFFIX));
        let diagnostics = match self.scratch.write(&format!("batch_{}.rs", first.unit.id), &main_file(&units)) {
            Ok(source) => self.rustc.compile(&source, &program),
            Err(problem) => {
                return units.iter().for_each(|written| self.report.fail_unit(written.unit, problem.clone()));
            }
        };
        let Some(general) = diagnostics.first() else {
            units.iter().for_each(|written| self.run_cases(written, &program));
            let _ = std::fs::remove_file(program);
            return;
        };

        let count = units.len();
        units.retain(|written| {
            let own =
                diagnostics.iter().find(|diagnostic| diagnostic.files.iter().any(|file| written.files.contains(file)));
            let blame = own.or((count == 1).then_some(general));
            blame.inspect(|diagnostic| self.report.fail_unit(written.unit, diagnostic.summary.clone())).is_none()
        });
        if units.len() == count {
            // No diagnostic names a unit, so each half is compiled on its own.
            self.compile_and_run(units.split_off(count / 2));
        }
        self.compile_and_run(units);
    }

    fn run_cases(&self, written: &Written, program: &PathBuf) {
        if written.unit.cases.is_empty() {
            self.report.add(&written.unit.module, &Ok(()));
        }
        for ((path, _), driver) in written.unit.cases.iter().zip(&written.drivers) {
            let run = |driver| {
                let mut command = Command::new(program);
                command.arg(driver).arg(path).args(self.settings.is_pedantic.then_some(harness::LIST_FAULTS));
                let printed = process::run_case(&mut command, self.settings.timeout_seconds)?;
                let faults = printed.lines().filter_map(|line| line.strip_prefix(harness::FAULT));
                faults.for_each(|fault| println!("FAULT {}: {fault}", path.display()));
                Ok(())
            };
            self.report.add(path, &driver.clone().and_then(run));
        }
    }
}

fn main_file(units: &[Written]) -> String {
    let modules: String = units.iter().map(|written| format!("mod unit_{};\n", written.unit.id)).collect();
    let drivers: BTreeSet<_> = units.iter().flat_map(|written| written.drivers.iter().flatten()).collect();
    let table: String = drivers.into_iter().map(|driver| format!("({driver:?}, {driver}),\n")).collect();
    format!("{modules}fn main() -> std::process::ExitCode {{ conformance::harness::serve(&[\n{table}]) }}\n")
}
