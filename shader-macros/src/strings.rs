//! The value of a string argument. The compiler doesn't expand a macro's arguments, so `concat!`,
//! `env!` and `stringify!` of a name are evaluated here.

use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, LitStr, Macro, Result};

use crate::syntax::{list, name, next_span};

const EXPECTED: &str = "expected a path: a string literal, `concat!(…)` or `env!(…)`";

/// Reads one string. The names of the environment variables that it uses are added to `variables`.
pub fn string(input: ParseStream, variables: &mut Vec<String>) -> Result<String> {
    let span = next_span(input);
    let unexpected = || Error::new(span, EXPECTED);
    if input.peek(LitStr) {
        let literal: LitStr = input.parse()?;
        return literal.suffix().is_empty().then(|| literal.value()).ok_or_else(unexpected);
    }
    let call: Macro = input.parse().map_err(|_| unexpected())?;
    let mut parts = || call.parse_body_with(|body: ParseStream| list(body, |part| string(part, variables)));
    match call.path.segments.last().map(|last| last.ident.unraw().to_string()).as_deref() {
        Some("concat") => Ok(parts()?.concat()),
        Some("stringify") => {
            call.parse_body_with(|body: ParseStream| name(body).filter(|_| body.is_empty()).ok_or_else(unexpected))
        }
        Some("env") => {
            let variable = parts()?.into_iter().next().ok_or_else(unexpected)?;
            let value = std::env::var(&variable).map_err(|_| {
                let hint = if variable == "OUT_DIR" { ": only a package with a build script has it" } else { "" };
                Error::new(span, format!("the environment variable `{variable}` is not set{hint}"))
            })?;
            variables.push(variable);
            Ok(value)
        }
        _ => Err(unexpected()),
    }
}
