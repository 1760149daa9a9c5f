//! From the macro's arguments to its expansion.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use proc_macro::{Delimiter, Literal, Span, TokenStream, TokenTree};
use spirv_to_rust::Translation;

use crate::arguments::Arguments;
use crate::place::{self, RUNTIME};
use crate::stand_in::{self, Listing, StandIn};
use crate::tokens::{Cursor, Error, Result, group, parse_at};

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let mut cursor = Cursor::new(input, Span::call_site());
    let (Some(runtime), Some(hygiene)) = (cursor.next(), cursor.next()) else {
        return cursor.error("use `shader_runtime::include_shader!`");
    };
    let arguments = Arguments::parse(cursor)?;
    // Code with the hygiene of the runtime's macro is read in the runtime's edition, and is spared
    // the lints of the user's crate.
    let span = hygiene.span().located_at(arguments.path_span);
    // Not relative to the calling file, since an editor doesn't say which that is.
    let path = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(&arguments.path);
    let path = std::path::absolute(&path).unwrap_or(path);
    let translation = translate(&path, &arguments)?;

    let listing = Listing::new(&translation, &path, arguments.steps_through_rust);
    let code = place::mark(&listing.lines).parse().map_err(|error| internal_error(&arguments, &error))?;
    // rust-analyzer can't follow the includes, and gives no file.
    let stand_ins = arguments.path_span.local_file().and_then(|_| stand_in::write(&listing.files).ok());
    let mut items = match stand_ins {
        Some(stand_ins) => place_later(code, &stand_ins, &runtime, span),
        None => place::place(code, &runtime, span, &[]),
    };

    // These make cargo rebuild when the module or a variable changes.
    let mut tracked = format!("const _: &[u8] = ::std::include_bytes!({});", Literal::string(&path.to_string_lossy()));
    for variable in &arguments.variables {
        tracked += &format!("const _: &str = ::std::env!({});", Literal::string(variable));
    }
    items.extend(parse_at(&tracked, span));

    // In a module of their own, two shaders' stand-in macros can't clash. The path has no `self`,
    // which inside a function would mean the module around that.
    let module = module_name(&path);
    let mut expansion =
        parse_at(&format!("#[allow(unused_imports)] pub use {module}::*; #[allow(dead_code)] mod {module}"), span);
    expansion.extend([group(Delimiter::Brace, items, span)]);
    Ok(expansion)
}

fn translate(path: &Path, arguments: &Arguments) -> Result<Translation> {
    std::fs::metadata(path).map_err(|error| {
        let hint = if Path::new(&arguments.path).is_relative() {
            " (paths are relative to the package's Cargo.toml)"
        } else {
            ""
        };
        let cause = if error.kind() == std::io::ErrorKind::NotFound {
            format!("there is no such file{hint}")
        } else {
            error.to_string()
        };
        Error::new(arguments.path_span, format!("can't read `{}`: {cause}", arguments.path))
    })?;
    let attempt = |specializations| {
        let translator = arguments.translator(specializations).runtime_path(RUNTIME);
        let translator = translator.step_through_source(!arguments.steps_through_rust);
        catch_unwind(AssertUnwindSafe(|| translator.translate_file(path))).map_err(|payload| {
            let message =
                payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
            internal_error(arguments, &message.unwrap_or("a panic"))
        })
    };
    let error = match attempt(arguments.specializations.len())? {
        Ok(translation) => return Ok(translation),
        Err(error) => error.to_string(),
    };
    // The argument to blame is the first with which the same error shows.
    let fails_alike = |&count: &usize| matches!(attempt(count), Ok(Err(other)) if other.to_string() == error);
    let count = (0..arguments.specializations.len()).find(fails_alike).unwrap_or(arguments.specializations.len());
    let span = count.checked_sub(1).map_or(arguments.path_span, |last| arguments.specializations[last].span);
    Err(Error::new(span, error.replace(&*path.to_string_lossy(), &arguments.path)))
}

fn internal_error(arguments: &Arguments, cause: &dyn std::fmt::Display) -> Error {
    Error::new(
        arguments.path_span,
        format!("a bug in spirv-to-rust stopped the translation of `{}`: {cause}", arguments.path),
    )
}

/// Includes the stand-ins, and sends `code` through the macro of each, to `place!` at last.
fn place_later(code: TokenStream, stand_ins: &[StandIn], runtime: &TokenTree, span: Span) -> TokenStream {
    let includes = stand_ins.iter().map(|stand_in| format!("::std::include!({});", Literal::string(&stand_in.path)));
    let mut callees: Vec<_> =
        stand_ins.iter().map(|stand_in| parse_at(&format!("{}!", stand_in.macro_name), span)).collect();
    callees.push([runtime.clone().into(), parse_at("::generated::place!", span)].into_iter().collect());

    let first = callees.remove(0);
    let callees = callees.into_iter().map(|callee| group(Delimiter::Brace, callee, span));
    let input = callees.chain([runtime.clone(), group(Delimiter::Brace, code, span)]).collect();
    [parse_at(&includes.collect::<String>(), span), first, group(Delimiter::Brace, input, span).into()]
        .into_iter()
        .collect()
}

/// `water_frag_spv`, which backtraces show.
fn module_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let words: Vec<_> = stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let prefix = if words.first().is_none_or(|word| word.starts_with(|c: char| c.is_ascii_digit())) { "_" } else { "" };
    format!("{prefix}{}_spv", words.join("_"))
}
