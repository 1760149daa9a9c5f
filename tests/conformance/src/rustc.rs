//! Compiling generated programs. Cargo builds their dependencies, once; rustc is called directly,
//! so that each call can have a time limit and its own diagnostics.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{Result, process};

const TIME_LIMIT_SECONDS: u64 = 900;

/// How a program and its dependencies are built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// As by `cargo test`.
    Debug,
    /// Without debug assertions, but quickly.
    Light,
    /// As by `cargo build --release`.
    Release,
}

/// The compiler, with the arguments that every program needs.
pub struct Rustc {
    arguments: Vec<OsString>,
}

/// An error or a warning.
pub struct Diagnostic {
    /// In one line.
    pub summary: String,
    /// Every file that it mentions, the callers of macros too.
    pub files: Vec<PathBuf>,
}

/// The program that an environment variable names, as cargo finds its tools.
pub fn tool(variable: &str) -> Command {
    Command::new(std::env::var_os(variable).unwrap_or_else(|| variable.to_lowercase().into()))
}

impl Rustc {
    /// Builds the runtime with `features`, and the library of this package.
    pub fn new(features: &str, profile: Profile) -> Result<Self> {
        let settings = match profile {
            Profile::Debug => ["-Copt-level=0", "-Ccodegen-units=1", "-Cstrip=symbols"],
            Profile::Light => ["-Copt-level=1", "-Ccodegen-units=1", "-Cstrip=symbols"],
            Profile::Release => ["-Copt-level=3", "-Ccodegen-units=16", "-Cstrip=debuginfo"],
        };
        let optimized = profile != Profile::Debug;
        let profile = if optimized { "release" } else { "dev" };
        let output = tool("CARGO")
            .current_dir(process::workspace())
            .args([
                "build",
                "--quiet",
                "--package",
                "conformance",
                "--lib",
                "--no-default-features",
                "--features",
                features,
            ])
            .args(["--profile", profile, "--config", &format!("profile.{profile}.debug=false")])
            .args(["--message-format", "json-render-diagnostics", "--target-dir"])
            .arg(process::kept_folder())
            .stderr(Stdio::inherit())
            .output()
            .map_err(|error| format!("can't run cargo: {error}"))?;
        if !output.status.success() {
            return Err("the runtime doesn't build".into());
        }

        let fixed = ["--edition=2024", "--crate-name=batch", "--error-format=json"];
        let mut arguments: Vec<OsString> = fixed.into_iter().chain(settings).map(Into::into).collect();
        let folder = process::kept_folder().join(if optimized { "release" } else { "debug" });
        arguments.push(format!("-Ldependency={}", folder.join("deps").display()).into());
        for message in json_lines(&String::from_utf8_lossy(&output.stdout)) {
            let files = message["filenames"].as_array().into_iter().flatten().filter_map(Value::as_str);
            if let Some(name @ ("conformance" | "shader_runtime")) = message["target"]["name"].as_str() {
                arguments.extend(
                    files.filter(|file| file.ends_with(".rlib")).map(|file| format!("--extern={name}={file}").into()),
                );
            }
        }
        Ok(Self { arguments })
    }

    /// Compiles a program. It was built if no diagnostics are returned.
    pub fn compile(&self, source: &Path, program: &Path) -> Vec<Diagnostic> {
        let general = |summary| vec![Diagnostic { summary, files: Vec::new() }];
        let mut command = tool("RUSTC");
        command.current_dir(process::workspace()).args(&self.arguments).arg(source).arg("-o").arg(program);
        let (status, stderr) = match process::run(&mut command, TIME_LIMIT_SECONDS) {
            Ok(finished) => finished,
            Err(problem) => return general(format!("rustc: {problem}")),
        };
        let diagnostics: Vec<_> = json_lines(&stderr).filter_map(|message| diagnostic(&message)).collect();
        if diagnostics.is_empty() && !status.success() {
            return general(format!(
                "rustc failed ({status}) {}",
                stderr.lines().find(|line| !line.is_empty()).unwrap_or_default()
            ));
        }
        diagnostics
    }
}

/// The lines that are JSON.
pub fn json_lines(text: &str) -> impl Iterator<Item = Value> {
    text.lines().filter_map(|line| serde_json::from_str(line).ok())
}

fn diagnostic(message: &Value) -> Option<Diagnostic> {
    let level = message["level"].as_str().filter(|level| level.starts_with("error") || *level == "warning")?;
    let spans = message["spans"].as_array()?;
    let mut summary = format!("rustc {level}: {}", message["message"].as_str()?);
    if let Some(span) = spans.iter().find(|span| span["is_primary"] == true) {
        summary.extend(span["label"].as_str().map(|label| format!(": {label}")));
        summary.extend(span["text"][0]["text"].as_str().map(|line| format!(", in `{}`", line.trim())));
    }
    let callers = |span| std::iter::successors(Some(span), |span: &&Value| span["expansion"].get("span"));
    let files =
        spans.iter().flat_map(callers).filter_map(|span| span["file_name"].as_str()).map(PathBuf::from).collect();
    Some(Diagnostic { summary, files })
}
