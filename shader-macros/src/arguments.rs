//! The arguments of `include_shader!`.

use std::path::PathBuf;

use proc_macro2::{Literal, Span, TokenStream, TokenTree};
use spirv_to_rust::{Check, Extension, Language, Stage, Translator};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Lit, LitInt, LitStr, Result, Token};

use crate::files;
use crate::strings::string;
use crate::syntax::{brackets, comma_or_end, list, name, next_span};

const OPTIONS: &str = "`spec(NAME = value)`, `spec_bits(ID = bits)`, `enable(…)`, `strict`, `pedantic`, `checks(…)`, \
                       `allow(…)`, `loop_limit = N`, `relaxed_precision`, `coverage`, `trace`, `lanes`, `step = rust`, \
                       and for source `define(…)`, `include(…)`, `package(…)`, `entry = \"name\"`, `stage = …` and `language = …`";

pub struct Arguments {
    pub path: String,
    pub path_span: Span,
    /// The environment variables that the path depends on.
    pub variables: Vec<String>,
    /// A translator with every option except the specialization constants.
    translator: Translator,
    pub specializations: Vec<Specialization>,
    /// Whether a debugger is to step through the generated Rust, even if there is line information.
    pub steps_through_rust: bool,
}

pub struct Specialization {
    pub span: Span,
    value: Value,
}

enum Value {
    Literal { constant: String, text: String },
    Bits { id: u32, bits: u64 },
}

impl Parse for Arguments {
    fn parse(input: ParseStream) -> Result<Self> {
        let (path_span, mut variables) = (next_span(input), Vec::new());
        let path = string(input, &mut variables)?;
        let translator = Translator::new();
        let mut arguments =
            Self { path, path_span, variables, translator, specializations: vec![], steps_through_rust: false };
        comma_or_end(input)?;
        list(input, |option| arguments.parse_option(option))?;
        Ok(arguments)
    }
}

impl Arguments {
    /// A translator with every option, and the first `specializations` constants.
    pub fn translator(&self, specializations: usize) -> Translator {
        self.specializations[..specializations].iter().fold(self.translator.clone(), |translator, next| {
            match &next.value {
                Value::Literal { constant, text } => translator.spec(constant, text),
                Value::Bits { id, bits } => translator.spec_bits(*id, *bits),
            }
        })
    }

    fn set(&mut self, option: impl FnOnce(Translator) -> Translator) {
        self.translator = option(self.translator.clone());
    }

    fn folder(&mut self, input: ParseStream) -> Result<PathBuf> {
        Ok(files::resolve(&package_folder(), &string(input, &mut self.variables)?))
    }

    fn parse_option(&mut self, input: ParseStream) -> Result<()> {
        let span = next_span(input);
        let usage = |example: &str| Error::new(span, format!("expected `{example}`"));
        let items = |example: &str| brackets(input).map_err(|_| usage(example));
        match name(input).as_deref() {
            Some("spec") => self.specializations.extend(list(&items("spec(NAME = value, …)")?, specialization)?),
            Some("spec_bits") => {
                self.specializations.extend(list(&items("spec_bits(ID = bits, …)")?, specialization_by_bits)?);
            }
            Some("define") => {
                for (name, value) in list(&items("define(NAME = value, NAME, …)")?, definition)? {
                    self.set(|translator| translator.define(name, value));
                }
            }
            Some("include") => {
                let folders = list(&items("include(\"folder\", …)")?, |input| self.folder(input))?;
                self.set(|translator| folders.into_iter().fold(translator, Translator::include));
            }
            Some("package") => {
                let example = "package(name = \"folder\", …)";
                let package = |input: ParseStream| match (name(input), input.parse::<Token![=]>()) {
                    (Some(package), Ok(_)) => Ok((package, self.folder(input)?)),
                    _ => Err(usage(example)),
                };
                for (package, folder) in list(&items(example)?, package)? {
                    self.set(|translator| translator.package(package, folder));
                }
            }
            Some("entry") => {
                let entry = after_equals(input, name_or_string).ok_or_else(|| usage("entry = \"main\""))?;
                self.set(|translator| translator.entry(entry));
            }
            Some("stage") => {
                let word = after_equals(input, name_or_string).ok_or_else(|| usage("stage = fragment"))?;
                let stage = Stage::named(&word).map_err(|error| Error::new(span, error))?;
                self.set(|translator| translator.stage(stage));
            }
            Some("language") => {
                let word = after_equals(input, name_or_string).ok_or_else(|| usage("language = glsl"))?;
                let language = Language::named(&word).map_err(|error| Error::new(span, error))?;
                self.set(|translator| translator.language(language));
            }
            Some("enable") => {
                let extensions = list(&items("enable(ray_tracing, …)")?, extensions)?;
                self.set(|translator| extensions.into_iter().flatten().fold(translator, Translator::enable));
            }
            Some("checks") => {
                let checks = list(&items("checks(nan, …)")?, check)?;
                self.set(|translator| checks.into_iter().fold(translator, Translator::check));
            }
            Some("allow") => {
                for (check, place) in list(&items("allow(bounds = \"tile\", …)")?, allowance)? {
                    self.set(|translator| translator.allow(check, place));
                }
            }
            Some("loop_limit") => {
                let limit = after_equals(input, integer).ok_or_else(|| usage("loop_limit = 1_000_000"))?;
                self.set(|translator| translator.loop_limit(limit));
            }
            Some("step") => match after_equals(input, name).as_deref() {
                Some(what @ ("rust" | "source")) => self.steps_through_rust = what == "rust",
                _ => return Err(usage("step = rust` or `step = source")),
            },
            Some("strict") => self.set(Translator::strict),
            Some("pedantic") => self.set(Translator::pedantic),
            Some("relaxed_precision") => self.set(|translator| translator.relaxed_precision(true)),
            Some("coverage") => self.set(|translator| translator.coverage(true)),
            Some("trace") => self.set(|translator| translator.trace(true)),
            Some("lanes") if cfg!(feature = "lanes") => self.set(|translator| translator.lanes(true)),
            Some("lanes") => {
                return Err(Error::new(span, "the option `lanes` needs the feature `lanes` of shader-runtime"));
            }
            Some(unknown) => {
                return Err(Error::new(span, format!("unknown option `{unknown}`: the options are {OPTIONS}")));
            }
            None => return Err(Error::new(span, format!("expected an option: the options are {OPTIONS}"))),
        }
        Ok(())
    }
}

/// What paths are relative to. It can't be the calling file, since an editor doesn't say which file that is.
pub fn package_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// `NAME`, `NAME = tokens` or `NAME = "any text"`.
fn definition(input: ParseStream) -> Result<(String, String)> {
    let span = next_span(input);
    let expected = || Error::new(span, "expected `NAME` or `NAME = value`");
    let name = name_or_string(input).ok_or_else(expected)?;
    if input.parse::<Token![=]>().is_err() {
        return Ok((name, "1".into()));
    }
    let mut value = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        value.extend([input.parse::<TokenTree>()?]);
    }
    match syn::parse2::<LitStr>(value.clone()) {
        Ok(text) => Ok((name, text.value())),
        Err(_) if value.is_empty() => Err(expected()),
        Err(_) => Ok((name, value.to_string())),
    }
}

fn name_or_string(input: ParseStream) -> Option<String> {
    name(input).or_else(|| Some(input.parse::<LitStr>().ok()?.value()))
}

fn extensions(input: ParseStream) -> Result<Vec<Extension>> {
    let span = next_span(input);
    let word = name(input).ok_or_else(|| Error::new(span, "expected an extension, such as `ray_tracing`"))?;
    Extension::named(&word).map_err(|error| Error::new(span, error.to_string()))
}

fn check(input: ParseStream) -> Result<Check> {
    let span = next_span(input);
    let word = name(input).ok_or_else(|| Error::new(span, "expected a check, such as `nan`"))?;
    Check::opt_in_named(&word).map_err(|error| Error::new(span, error.to_string()))
}

/// `check = "place"`.
fn allowance(input: ParseStream) -> Result<(Check, String)> {
    let span = next_span(input);
    let (Some(check), Some(place)) = (name(input), after_equals(input, |input| input.parse::<LitStr>().ok())) else {
        return Err(Error::new(span, "expected a check and a place, such as `workgroup_race = \"sort.comp:48\"`"));
    };
    Ok((Check::named(&check).map_err(|error| Error::new(span, error.to_string()))?, place.value()))
}

/// `NAME = value`, `"name" = value` or `3 = value`.
fn specialization(input: ParseStream) -> Result<Specialization> {
    let span = next_span(input);
    let constant = name(input).or_else(|| input.parse().ok().map(unquoted));
    let Some(constant) = constant.filter(|_| input.parse::<Token![=]>().is_ok()) else {
        return Err(Error::new(span, "expected `NAME = value`, or the constant's SpecId in place of its name"));
    };
    let sign = if input.parse::<Token![-]>().is_ok() { "-" } else { "" };
    let value_span = next_span(input);
    // The value stays text, because only the translator knows the type of the constant.
    let literal = input.parse::<Literal>().ok().map(|literal| literal.to_string());
    let text = literal.or_else(|| name(input).filter(|word| word == "true" || word == "false"));
    let text = text.filter(|_| input.is_empty() || input.peek(Token![,])).ok_or_else(|| {
        Error::new(value_span, "expected a number, `true` or `false`: a macro can't evaluate constants or expressions")
    })?;
    Ok(Specialization { span, value: Value::Literal { constant, text: format!("{sign}{text}") } })
}

/// The value of a string literal, or any other literal as it is written.
fn unquoted(literal: Literal) -> String {
    match Lit::new(literal.clone()) {
        Lit::Str(string) if string.suffix().is_empty() => string.value(),
        _ => literal.to_string(),
    }
}

fn specialization_by_bits(input: ParseStream) -> Result<Specialization> {
    let span = next_span(input);
    match (integer(input).and_then(|id| id.try_into().ok()), after_equals(input, integer)) {
        (Some(id), Some(bits)) => Ok(Specialization { span, value: Value::Bits { id, bits } }),
        _ => Err(Error::new(span, "expected a SpecId and a bit pattern, such as `3 = 0x3fc00000`")),
    }
}

fn after_equals<T>(input: ParseStream, value: fn(ParseStream) -> Option<T>) -> Option<T> {
    input.parse::<Token![=]>().ok().and_then(|_| value(input))
}

/// A suffix is refused, or else `10k` would be read as 10.
fn integer(input: ParseStream) -> Option<u64> {
    input.parse::<LitInt>().ok().filter(|literal| literal.suffix().is_empty())?.base10_parse().ok()
}
