//! Gives the linker's errors a file and a line, which few of them have.

use super::modules::{CONSTANTS, Modules, package};
use crate::compile::wgsl::diagnostic;
use crate::compile::{read_source, refusal};
use crate::error::Error;
use crate::tokens::{Comments, tokens};
use wesl::{Diagnostic, ImportError, ResolveError};

pub fn explain(error: wesl::Error, modules: &Modules) -> Error {
    let Diagnostic { error, detail } = Diagnostic::from(error);
    let files = modules.files.borrow().clone();
    let first_line = |file: usize, word: &str| {
        let text = read_source(&files[file]).ok()?;
        Some((file, tokens(&text, Comments::Nested).iter().find(|token| token.text == word)?.at.0))
    };
    // The module that the linker was working on. For a missing declaration, that is the one which lacks it.
    let current = detail.module_path.as_ref().and_then(|path| modules.number(path));
    let (place, message) = match &*error {
        wesl::Error::ImportError(ImportError::MissingDecl(module, name)) => {
            let mut others = (0..files.len()).filter(|&file| Some(file) != modules.number(module));
            let message = match modules.number(module).map(|file| (files[file].display(), first_line(file, name))) {
                None if package(module) == Some(CONSTANTS) => {
                    format!("`{CONSTANTS}::{name}` has no value: set it by `define({name} = …)` or `--define`")
                }
                Some((file, Some((_, line)))) => {
                    format!(
                        "`{name}` is not declared. If {file}:{line} is under an `@if`, switch that on by `define(…)` or `--define`"
                    )
                }
                Some((file, None)) => format!("{file} has no `{name}`"),
                None => error.to_string(),
            };
            (others.find_map(|file| first_line(file, name)), message)
        }
        wesl::Error::ResolveError(ResolveError::ModuleNotFound(module, reason)) => {
            let name = module.components.last().map(String::as_str).or(package(module)).unwrap_or("package");
            (first_line(current.unwrap_or(0), name), format!("can't find the module `{name}`: {reason}"))
        }
        _ => {
            let text = detail.module_path.as_ref().and_then(|path| modules.decided_text(path).ok()).unwrap_or_default();
            let line =
                detail.span.map(|span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() as u32 + 1);
            let message = match &*error {
                wesl::Error::ParseError(error) => error.error.to_string(),
                other => other.to_string(),
            };
            (current.zip(line), message)
        }
    };
    let report = place.map_or(message.clone(), |(file, line)| diagnostic(&files[file], line, &message));
    refusal("wesl", report.trim_end())
}
