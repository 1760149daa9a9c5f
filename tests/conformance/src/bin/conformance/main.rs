//! Runs every case under the given paths, and compiles every module that no case names.

mod report;
mod targets;
mod unit;

use std::path::PathBuf;
use std::process::ExitCode;

use conformance::{Result, process};
use spirv_to_rust::Translator;

use crate::report::Report;

const USAGE: &str = "\
usage: conformance [OPTIONS] PATH...

Runs each case (*.json) under the paths. A module (*.spv) that no case names must translate whole and compile.

  --target NAME   rust (the default), lanes or c
  --via macro     compile every module through include_shader!, as is the default for cases
  --via file      compile every module from the tool's output, as is the default for the rest: warnings count
  --options TEXT  more options for include_shader!, such as 'coverage, loop_limit = 100000'
  --pedantic      translate with `pedantic`. The values must be the same; for Rust, the faults are listed
  --timeout N     the seconds that one case may take (default 120)

The target c reads these variables:

  CC, CFLAGS      the compiler (cc) and its flags (-O1)
  CXX             a C++ compiler, with which each header is checked too
  SHADER_RUNTIME  the static library, in place of one that is built for this machine
  LDLIBS          the system's libraries that it needs (-pthread -ldl)
  EMULATOR        the command that runs a program for another system, such as wine";

/// How generated Rust gets into a crate.
#[derive(Clone, Copy, PartialEq)]
enum Via {
    Macro,
    File,
}

/// What the command line says.
struct Settings {
    target: String,
    via: Option<Via>,
    macro_options: String,
    is_pedantic: bool,
    timeout_seconds: u64,
    paths: Vec<PathBuf>,
}

impl Settings {
    fn applied_to(&self, translator: Translator) -> Translator {
        if self.is_pedantic { translator.pedantic() } else { translator }
    }

    fn parse(mut arguments: impl Iterator<Item = std::ffi::OsString>) -> Result<Self> {
        let mut settings = Self {
            target: "rust".into(),
            via: None,
            macro_options: String::new(),
            is_pedantic: false,
            timeout_seconds: 120,
            paths: vec![],
        };
        while let Some(argument) = arguments.next() {
            let Some(option) = argument.to_str().filter(|text| text.starts_with('-')) else {
                settings.paths.push(argument.into());
                continue;
            };
            let mut value =
                || arguments.next().and_then(|value| value.into_string().ok()).ok_or(format!("{option} needs a value"));
            match option {
                "--target" => settings.target = value()?,
                "--via" => match value()?.as_str() {
                    "macro" => settings.via = Some(Via::Macro),
                    "file" => settings.via = Some(Via::File),
                    other => return Err(format!("--via is `macro` or `file`, not `{other}`")),
                },
                "--options" => settings.macro_options = value()?,
                "--pedantic" => settings.is_pedantic = true,
                "--timeout" => settings.timeout_seconds = value()?.parse().map_err(|_| "--timeout needs a number")?,
                _ => return Err(format!("unknown option {option}")),
            }
        }
        if settings.paths.is_empty() {
            return Err("no paths are given".into());
        }
        if !settings.macro_options.is_empty() && settings.via.replace(Via::Macro) == Some(Via::File) {
            return Err("--options needs the macro, so it can't go with --via file".into());
        }
        Ok(settings)
    }
}

fn run(settings: &Settings) -> Result<ExitCode> {
    let run_target = targets::named(&settings.target)?;
    let report = Report::default();
    let units = unit::collect(&settings.paths, &report)?;
    run_target(&units, settings, &report)?;
    Ok(report.finish())
}

fn main() -> ExitCode {
    if std::env::args_os().any(|argument| argument == "--help" || argument == "-h") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    let settings = Settings::parse(std::env::args_os().skip(1)).map_err(|problem| format!("{problem}\n\n{USAGE}"));
    settings.and_then(|settings| run(&settings)).unwrap_or_else(|problem| {
        eprintln!("error: {problem}");
        ExitCode::from(2)
    })
}
