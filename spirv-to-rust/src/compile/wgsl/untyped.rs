//! Keeps the constants that have no type, such as `const TAPS = 16;`, which naga drops.
//!
//! A variable that starts as such a constant has the concrete type that WGSL gives it: `i32`, `f32` or a composite of them.

use crate::tokens::{Comments, declarations, tokens};
use naga::front::wgsl::{ParseError, parse_str};

const VARIABLE: &str = "spirv_to_rust_value_of_";

/// Parses `text`. A constant whose value fits no `i32` or `f32` stays dropped.
pub fn parse_keeping_constants(text: &str) -> Result<naga::Module, ParseError> {
    let tokens = tokens(text, Comments::Nested);
    let mut names: Vec<&str> = declarations(&tokens)
        .filter_map(|declaration| match declaration {
            [keyword, name, equals, ..] if (keyword.text, equals.text) == ("const", "=") => Some(name.text),
            _ => None,
        })
        .collect();
    let first_added_line = text.split('\n').count() + 1;
    loop {
        let variables: String = names.iter().map(|name| format!("\nvar<private> {VARIABLE}{name} = {name};")).collect();
        let extended = format!("{text}{variables}");
        let error = match parse_str(&extended) {
            Ok(module) => return Ok(with_variables_as_constants(module)),
            Err(error) if names.is_empty() => return Err(error),
            Err(error) => error,
        };
        parse_str(text)?;
        let line =
            error.labels().filter_map(|(span, _)| span.to_range().map(|_| span.location(&extended).line_number)).max();
        match line.and_then(|line| (line as usize).checked_sub(first_added_line)) {
            Some(index) => drop(names.remove(index.min(names.len() - 1))),
            None => names.clear(),
        }
    }
}

/// The added variables are the last, since nothing refers to them. So no other variable's handle changes.
fn with_variables_as_constants(mut module: naga::Module) -> naga::Module {
    for (_, variable, span) in module.global_variables.take().drain() {
        let name = variable.name.as_deref().and_then(|name| name.strip_prefix(VARIABLE));
        match name.zip(variable.init) {
            Some((name, _)) if module.constants.iter().any(|(_, it)| it.name.as_deref() == Some(name)) => {}
            Some((name, init)) => {
                module.constants.append(naga::Constant { name: Some(name.into()), ty: variable.ty, init }, span);
            }
            None => drop(module.global_variables.append(variable, span)),
        }
    }
    module
}
