//! From the macro's arguments to its expansion.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{MAIN_SEPARATOR, Path};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote_spanned;
use spirv_to_rust::{Cache, ErrorKind, Translation, Translator};
use syn::parse::{Parse, ParseStream};
use syn::{Error, LitStr, Result};

use crate::arguments::{Arguments, package_folder};
use crate::spans::{self, RUNTIME};
use crate::stand_in::{self, StandIn};
use crate::translated::Translated;
use crate::{CALLED_DIRECTLY, files, library};

/// What `include_shader!` passes on: `$crate hygiene ARGUMENTS`.
pub struct Input {
    runtime: Ident,
    /// The span of a token that the runtime wrote. Code with its hygiene is read in the runtime's
    /// edition, and the lints of the user's crate don't apply to it.
    hygiene: Span,
    arguments: Arguments,
}

impl Parse for Input {
    fn parse(input: ParseStream) -> Result<Self> {
        let (Ok(TokenTree::Ident(runtime)), Ok(hygiene)) = (input.parse(), input.parse::<TokenTree>()) else {
            return Err(Error::new(Span::call_site(), CALLED_DIRECTLY));
        };
        Ok(Self { runtime, hygiene: hygiene.span(), arguments: input.parse()? })
    }
}

pub fn expand(Input { runtime, hygiene, arguments }: Input) -> Result<TokenStream> {
    let span = hygiene.located_at(arguments.path_span);
    let path = files::resolve(&package_folder(), &arguments.path);
    let translation = translated(&path, &arguments)?;

    // proc-macro2 would lex the text twice.
    let code =
        translation.code.parse::<proc_macro::TokenStream>().map_err(|error| internal_error(&arguments, &error))?;
    let code = TokenStream::from(code);
    // Under rust-analyzer a span has no file. It can't follow the includes of stand-ins, so it gets none.
    let stand_ins = arguments.path_span.unwrap().local_file().and_then(|_| stand_in::write(&translation.files).ok());
    let items = match stand_ins {
        Some(stand_ins) => through_stand_ins(code, &stand_ins, &runtime, span),
        None => spans::respan(quote_spanned!(span=> #runtime { #code }).into())?.into(),
    };

    // Naming the files and the variables makes cargo rebuild when one of them changes.
    let tracked_paths = translation.dependencies.iter().map(|path| LitStr::new(path, span));
    let variables = arguments.variables.iter().chain(&translation.variables);
    let tracked_variables = variables.map(|variable| LitStr::new(variable, span));
    let warnings = translation.warnings.iter().map(|text| warning(text, arguments.path_span));
    let description = LitStr::new(&translation.description, span);
    // The inner module keeps the stand-in macros of two shaders apart. Its path has no `self`,
    // because inside a function `self` means the module around that function.
    let module = Ident::new(&module_name(&path), span);
    Ok(quote_spanned! {span=>
        #[allow(unused_imports)]
        pub use #module::*;
        #[allow(dead_code)]
        mod #module {
            #items
            #[cfg(debug_assertions)]
            #[used]
            static SHADER_DESCRIPTION: #runtime::generated::Description =
                #runtime::generated::Description::new(#description);
            #(const _: &[u8] = ::std::include_bytes!(#tracked_paths);)*
            #(const _: ::std::option::Option<&str> = ::std::option_env!(#tracked_variables);)*
            #(#warnings)*
        }
    })
}

/// The translation from the cache, or else a new one.
fn translated(path: &Path, arguments: &Arguments) -> Result<Translated> {
    let cache = Cache::new(Path::new(env!("OUT_DIR")).join("cache"), library::path());
    let translator = |specializations| {
        let translator = arguments.translator(specializations).runtime_path(RUNTIME).cache(cache.clone());
        translator.step_through_source(!arguments.steps_through_rust)
    };
    // A derived `Debug` can't forget an option. Two packages may find different sources for one module.
    let request = format!("{path:?} for {:?}: {:?}", package_folder(), translator(arguments.specializations.len()));
    let lists = cache.translation(&request, || {
        let translation = translate(path, arguments, &translator)?;
        Ok::<_, Error>(Translated::new(&translation, path, arguments.steps_through_rust).into_lists())
    })?;
    Translated::from_lists(lists).ok_or_else(|| internal_error(arguments, &"the cache gave something else"))
}

/// `translator` gives one with the first so many specialization constants.
fn translate(path: &Path, arguments: &Arguments, translator: &dyn Fn(usize) -> Translator) -> Result<Translation> {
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
        catch_unwind(AssertUnwindSafe(|| translator(specializations).translate_file(path))).map_err(|payload| {
            let message =
                payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
            internal_error(arguments, &message.unwrap_or("a panic"))
        })
    };
    let error = match attempt(arguments.specializations.len())? {
        Ok(translation) => return Ok(translation),
        Err(error) if error.kind() == ErrorKind::Compiler => {
            return Err(Error::new(arguments.path_span, from_package(&error.to_string())));
        }
        Err(error) => error.to_string(),
    };
    // To find the argument at fault, add the constants one by one until the same error appears.
    let gives_same_error = |&count: &usize| matches!(attempt(count), Ok(Err(other)) if other.to_string() == error);
    let count = (0..arguments.specializations.len()).find(gives_same_error).unwrap_or(arguments.specializations.len());
    let span = count.checked_sub(1).map_or(arguments.path_span, |last| arguments.specializations[last].span);
    Err(Error::new(span, from_package(&error.replace(&*path.to_string_lossy(), &arguments.path))))
}

/// The message with its paths as the user writes them: from the package's folder.
fn from_package(message: &str) -> String {
    let folder = package_folder();
    if folder.parent().is_none() {
        return message.into();
    }
    message.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "")
}

/// On stable Rust, the only way for a macro to warn is to use something that is deprecated.
fn warning(text: &str, span: Span) -> TokenStream {
    let text = LitStr::new(&from_package(text), span);
    quote_spanned! {span=>
        const _: () = {
            #[deprecated(note = #text)]
            const SHADER: () = ();
            SHADER
        };
    }
}

fn internal_error(arguments: &Arguments, cause: &dyn std::fmt::Display) -> Error {
    Error::new(
        arguments.path_span,
        format!("a bug in spirv-to-rust stopped the translation of `{}`: {cause}", arguments.path),
    )
}

/// Includes the stand-ins, and passes `code` through the macro of each, which adds the tokens of its
/// lines. The last of them calls `place!`.
fn through_stand_ins(code: TokenStream, stand_ins: &[StandIn], runtime: &Ident, span: Span) -> TokenStream {
    let paths: BTreeSet<&str> = stand_ins.iter().map(|stand_in| &*stand_in.path).collect();
    let paths = paths.into_iter().map(|path| LitStr::new(path, span));
    let names = stand_ins.iter().map(|stand_in| Ident::new(&stand_in.macro_name, span));
    let mut macros =
        names.map(|name| quote_spanned!(span=> #name!)).chain([quote_spanned!(span=> #runtime::generated::place!)]);
    let first = macros.next();
    quote_spanned! {span=>
        #(::std::include!(#paths);)*
        #first { #({ #macros })* #runtime { #code } }
    }
}

/// The name of the inner module, such as `water_frag_spv`. Backtraces show it.
fn module_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let stem = name.strip_suffix(".spv").unwrap_or(&name);
    let words: Vec<_> = stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let prefix = if words.first().is_none_or(|word| word.starts_with(|c: char| c.is_ascii_digit())) { "_" } else { "" };
    format!("{prefix}{}_spv", words.join("_"))
}
