//! The value of a string argument. A macro's arguments are not expanded for it, so `concat!`,
//! `env!` and `stringify!` of a name are evaluated here.

use crate::tokens::{Cursor, Error, Result};

const EXPECTED: &str = "expected the path of a `.spv` file: a string literal, `concat!(…)` or `env!(…)`";

/// Reads one string. The names of the environment variables that it uses are added to `variables`.
pub fn string(cursor: &mut Cursor, variables: &mut Vec<String>) -> Result<String> {
    let span = cursor.span();
    let unexpected = || Error::new(span, EXPECTED);
    if let Some(literal) = cursor.literal() {
        return unquote(&literal).ok_or_else(unexpected);
    }
    let mut name = cursor.identifier();
    while cursor.eat(':') && cursor.eat(':') {
        name = cursor.identifier();
    }
    let mut inside = cursor.eat('!').then(|| cursor.brackets()).flatten().ok_or_else(unexpected)?;
    let mut parts = Vec::new();
    let mut read_parts = || inside.each(|cursor| string(cursor, variables).map(|part| parts.push(part)));
    match name.as_deref() {
        Some("concat") => read_parts().map(|()| parts.concat()),
        Some("stringify") => inside.identifier().filter(|_| inside.is_empty()).ok_or_else(unexpected),
        Some("env") => {
            read_parts()?;
            let name = parts.first().ok_or_else(unexpected)?;
            variables.push(name.clone());
            std::env::var(name).map_err(|_| {
                let hint = if name == "OUT_DIR" { ": only a package with a build script has it" } else { "" };
                Error::new(span, format!("the environment variable `{name}` is not set{hint}"))
            })
        }
        _ => Err(unexpected()),
    }
}

/// The value of a string literal, raw or not.
pub fn unquote(literal: &str) -> Option<String> {
    if let Some(raw) = literal.strip_prefix('r') {
        return Some(raw.trim_matches('#').strip_prefix('"')?.strip_suffix('"')?.into());
    }
    let mut rest = literal.strip_prefix('"')?.strip_suffix('"')?;
    let mut value = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        value += plain;
        let code = |digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
        let (kind, after) = escape.split_at_checked(1)?;
        rest = after;
        match kind {
            "n" => value.push('\n'),
            "r" => value.push('\r'),
            "t" => value.push('\t'),
            "0" => value.push('\0'),
            "x" => {
                value.push(code(after.get(..2)?)?);
                rest = &after[2..];
            }
            "u" => {
                let (digits, after) = after.strip_prefix('{')?.split_once('}')?;
                value.push(code(digits)?);
                rest = after;
            }
            "\n" => rest = after.trim_start(),
            _ => value += kind,
        }
    }
    Some(value + rest)
}

#[cfg(test)]
mod tests {
    use super::unquote;

    #[test]
    fn literals_mean_what_they_do_in_rust() {
        assert_eq!(unquote(r#""a\\b\"\x41\u{e9}\t""#).unwrap(), "a\\b\"\x41\u{e9}\t");
        assert_eq!(unquote("\"a\\\n    b\"").unwrap(), "ab");
        assert_eq!(unquote(r##"r#"a\b"#"##).unwrap(), r"a\b");
        assert_eq!([unquote("b\"a\""), unquote("12"), unquote("'a'")], [None, None, None]);
    }
}
