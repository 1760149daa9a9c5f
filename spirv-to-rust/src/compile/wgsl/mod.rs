//! WGSL, through naga. It means what it says: no coordinate is flipped, and no index is clamped.

mod overrides;
mod source_map;
mod untyped;

pub use source_map::SourceMap;

use super::{Compiled, Request, SourceOptions, Stage, read_source, refusal};
use crate::error::{Error, ErrorKind, Result};
use crate::read::Spirv;
use crate::tokens::{Comments, tokens};
use crate::{cache, host};
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

/// A linker ends a name with this and a number, to keep it apart from all others. Users never see that ending.
pub const MANGLED: &str = "_linked_as_";

/// `path` is the file of the lines that `map` says nothing of.
pub fn compile(path: &Path, text: String, map: &SourceMap, request: &Request) -> Result<Compiled> {
    let linked = Linked { text, map: map.completed(path) };
    let options = request.options;
    let bytes = cache::compiled_in_process(
        request.cache,
        (&linked.text, request.specializations, &options.entry, options.stage),
        || {
            catch_unwind(AssertUnwindSafe(|| linked.to_spirv(request))).unwrap_or_else(|_| {
                Err(refusal("naga", "It panicked, so the shader has something that it can't write as SPIR-V."))
            })
        },
    )?;
    let dependencies = linked.map.files().iter().filter(|file| host::is_file(file)).cloned().collect();
    let restore = Box::new(move |module: &mut Spirv| linked.restore(module));
    Ok(Compiled { bytes, dependencies, restore: Some(restore), ..Compiled::default() })
}

struct Linked {
    text: String,
    map: SourceMap,
}

impl Linked {
    fn to_spirv(&self, request: &Request) -> Result<Vec<u8>> {
        let parse = |text: &str| {
            untyped::parse_keeping_constants(text).map_err(|error| self.refusal(text, error.message(), error.labels()))
        };
        let (mut text, mut module) = (self.text.clone(), parse(&self.text)?);
        if !module.overrides.is_empty() || !request.specializations.is_empty() {
            text = overrides::set(&text, &module, request.specializations)?;
            module = parse(&text)?;
        }
        choose_entry_points(&mut module, request.options)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).map_err(|error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
            let causes: Vec<String> = causes.map(ToString::to_string).collect();
            // The first span is that of the whole function, and the last is the narrowest.
            self.refusal(&text, &causes.join(": "), error.spans().last().map(|(span, _)| (*span, "")).into_iter())
        })?;
        let options = spv::Options {
            lang_version: (1, 4),
            flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
            zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
            force_loop_bounding: false,
            debug_info: Some(spv::DebugInfo {
                source_code: &text,
                file_name: "linked.wgsl",
                language: spv::SourceLanguage::WGSL,
            }),
            ..Default::default()
        };
        let words =
            spv::write_vec(&module, &info, &options, None).map_err(|error| refusal("naga", &error.to_string()))?;
        Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
    }

    /// naga's own report would show the linked text, and its lines.
    fn refusal<'a>(&self, text: &str, message: &str, labels: impl Iterator<Item = (naga::Span, &'a str)>) -> Error {
        let is_placed = |(span, _): &(naga::Span, _)| span.to_range().is_some_and(|range| range.end <= text.len());
        let mut report = String::new();
        for (span, label) in labels.filter(is_placed) {
            let (file, line) = self.map.locate(span.location(text).line_number);
            let what = if report.is_empty() { message } else { label };
            report += &diagnostic(&self.map.files()[file], line, what);
        }
        if report.is_empty() {
            report = message.into();
        }
        if tokens(text, Comments::Nested).iter().any(|token| token.text == "#") {
            report +=
                "WGSL has no `#` directives. Give `Translator::translate_wgsl` what your preprocessor makes of them.";
        }
        refusal("naga", unmangled(&report).trim_end())
    }

    fn restore(&self, module: &mut Spirv) {
        let tokens = tokens(&self.text, Comments::Nested);
        let written: HashSet<&str> =
            tokens.windows(2).filter(|pair| pair[0].text == "fn").map(|pair| pair[1].text).collect();
        let functions = module.functions.iter().map(|function| function.header.id);
        let made_up = functions.filter(|&id| !written.contains(module.annotations.name(id)));
        // WGSL keeps the names that start with two underscores for the results of its built-in functions.
        let results =
            module.declarations.iter().map(|inst| inst.id).filter(|&id| module.annotations.name(id).starts_with("__"));
        module.internal = made_up.chain(results).collect();
        module.annotations.rename(|_, name| *name = unmangled(name));
        self.map.apply(module);
    }
}

/// A message about a line, and then that line.
pub fn diagnostic(file: &Path, line: u32, message: &str) -> String {
    let text = read_source(file).unwrap_or_default();
    let code = text.lines().nth(line as usize - 1).map_or(String::new(), |code| format!("    {}\n", code.trim()));
    format!("{}:{line}: {message}\n{code}", crate::sources::normalized(file).display())
}

/// The text without the endings that a linker has given to the names in it.
pub fn unmangled(text: &str) -> String {
    let mut pieces = text.split(MANGLED);
    pieces
        .next()
        .into_iter()
        .chain(pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit())))
        .collect()
}

fn choose_entry_points(module: &mut naga::Module, options: &SourceOptions) -> Result<()> {
    let all: Vec<String> = module.entry_points.iter().map(|entry| entry.name.clone()).collect();
    let stage_of =
        |entry: &naga::EntryPoint| Stage::named(&crate::names::snake_case(&format!("{:?}", entry.stage))).ok();
    module.entry_points.retain(|entry| {
        options.entry.as_ref().is_none_or(|name| *name == entry.name)
            && options.stage.is_none_or(|stage| Some(stage) == stage_of(entry))
    });
    if module.entry_points.is_empty() && (options.entry.is_some() || options.stage.is_some()) {
        let all = if all.is_empty() { "none".into() } else { all.join(", ") };
        return Err(Error::new(
            ErrorKind::Option,
            format!("no entry point has that `entry` and `stage`; the shader has {all}"),
        ));
    }
    Ok(())
}
