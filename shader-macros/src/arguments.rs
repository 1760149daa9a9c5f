//! The arguments of `include_shader!`.

use proc_macro::Span;
use spirv_to_rust::{Check, Extension, Translator};

use crate::strings::{string, unquote};
use crate::tokens::{Cursor, Error, Result};

const OPTIONS: &str = "`spec(NAME = value)`, `spec_bits(ID = bits)`, `enable(…)`, `strict`, `checks(…)`, \
                       `loop_limit = N`, `relaxed_precision`, `coverage`, `lanes` and `step = rust`";
const CHECKS: &str = "`nan`, `undefined`, `uninitialized`, `buffer_race` and `texel_range`";

pub struct Arguments {
    pub path: String,
    pub path_span: Span,
    /// The environment variables that the path depends on.
    pub variables: Vec<String>,
    /// What the options say, but for specialization constants.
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

impl Arguments {
    pub fn parse(mut cursor: Cursor) -> Result<Self> {
        let (path_span, mut variables) = (cursor.span(), Vec::new());
        let path = string(&mut cursor, &mut variables)?;
        let translator = Translator::new();
        let mut arguments =
            Self { path, path_span, variables, translator, specializations: vec![], steps_through_rust: false };
        cursor.end_item()?;
        cursor.each(|cursor| arguments.parse_option(cursor))?;
        Ok(arguments)
    }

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

    fn parse_option(&mut self, cursor: &mut Cursor) -> Result<()> {
        let span = cursor.span();
        let usage = |example: &str| Error::new(span, format!("expected `{example}`"));
        match cursor.identifier().as_deref() {
            Some("spec") => {
                let mut list = cursor.brackets().ok_or_else(|| usage("spec(NAME = value, …)"))?;
                list.each(|cursor| specialization(cursor).map(|next| self.specializations.push(next)))?;
            }
            Some("spec_bits") => {
                let mut list = cursor.brackets().ok_or_else(|| usage("spec_bits(ID = bits, …)"))?;
                list.each(|cursor| specialization_by_bits(cursor).map(|next| self.specializations.push(next)))?;
            }
            Some("enable") => {
                let mut list = cursor.brackets().ok_or_else(|| usage("enable(ray_tracing, …)"))?;
                list.each(|cursor| {
                    let named = extensions(cursor)?;
                    self.set(|translator| named.into_iter().fold(translator, Translator::enable));
                    Ok(())
                })?;
            }
            Some("checks") => {
                let mut list = cursor.brackets().ok_or_else(|| usage("checks(nan, …)"))?;
                list.each(|cursor| check(cursor).map(|check| self.set(|translator| translator.check(check))))?;
            }
            Some("loop_limit") => {
                let limit = assigned_integer(cursor).ok_or_else(|| usage("loop_limit = 1_000_000"))?;
                self.set(|translator| translator.loop_limit(limit));
            }
            Some("step") => match cursor.eat('=').then(|| cursor.identifier()).flatten().as_deref() {
                Some(what @ ("rust" | "source")) => self.steps_through_rust = what == "rust",
                _ => return Err(usage("step = rust` or `step = source")),
            },
            Some("strict") => self.set(Translator::strict),
            Some("relaxed_precision") => self.set(|translator| translator.relaxed_precision(true)),
            Some("coverage") => self.set(|translator| translator.coverage(true)),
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

fn extensions(cursor: &mut Cursor) -> Result<Vec<Extension>> {
    let span = cursor.span();
    let word = cursor.identifier().ok_or_else(|| Error::new(span, "expected an extension, such as `ray_tracing`"))?;
    Extension::named(&word).map_err(|error| Error::new(span, error.to_string()))
}

fn check(cursor: &mut Cursor) -> Result<Check> {
    let span = cursor.span();
    match cursor.identifier().as_deref() {
        Some("nan") => Ok(Check::Nan),
        Some("undefined") => Ok(Check::Undefined),
        Some("uninitialized") => Ok(Check::Uninitialized),
        Some("buffer_race") => Ok(Check::BufferRace),
        Some("texel_range") => Ok(Check::TexelRange),
        Some(unknown) => Err(Error::new(span, format!("unknown check `{unknown}`: the opt-in checks are {CHECKS}"))),
        None => Err(Error::new(span, format!("expected a check: the opt-in checks are {CHECKS}"))),
    }
}

/// `NAME = value`, `"name" = value` or `3 = value`.
fn specialization(cursor: &mut Cursor) -> Result<Specialization> {
    let span = cursor.span();
    let constant = cursor.identifier().or_else(|| cursor.literal().map(|literal| unquote(&literal).unwrap_or(literal)));
    let Some(constant) = constant.filter(|_| cursor.eat('=')) else {
        return Err(Error::new(span, "expected `NAME = value`, or the constant's SpecId in place of its name"));
    };
    let sign = if cursor.eat('-') { "-" } else { "" };
    let value_span = cursor.span();
    let text = cursor.literal().or_else(|| cursor.identifier().filter(|word| word == "true" || word == "false"));
    let text = text.filter(|_| cursor.is_at_end_of_item()).ok_or_else(|| {
        Error::new(value_span, "expected a number, `true` or `false`: a macro can't evaluate constants or expressions")
    })?;
    Ok(Specialization { span, value: Value::Literal { constant, text: format!("{sign}{text}") } })
}

fn specialization_by_bits(cursor: &mut Cursor) -> Result<Specialization> {
    let span = cursor.span();
    match (integer(cursor).and_then(|id| id.try_into().ok()), assigned_integer(cursor)) {
        (Some(id), Some(bits)) => Ok(Specialization { span, value: Value::Bits { id, bits } }),
        _ => Err(Error::new(span, "expected a SpecId and a bit pattern, such as `3 = 0x3fc00000`")),
    }
}

fn assigned_integer(cursor: &mut Cursor) -> Option<u64> {
    cursor.eat('=').then(|| integer(cursor))?
}

fn integer(cursor: &mut Cursor) -> Option<u64> {
    let digits = cursor.literal()?.replace('_', "");
    match digits.strip_prefix("0x") {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok(),
    }
}
