//! The forms that arguments share: names, brackets and lists.
//!
//! Where a function gives an `Option`, its caller words the error, with an example of the whole argument.

use proc_macro2::{Delimiter, Ident, Span};
use syn::ext::IdentExt;
use syn::parse::{ParseBuffer, ParseStream};
use syn::{Error, Result, Token, braced, bracketed, parenthesized, token};

/// The span of the next token. In a `macro_rules!` fragment such as `$path`, it is that of the token
/// which the user wrote, whereas `ParseBuffer::span` would point at `$path`.
pub fn next_span(input: ParseStream) -> Span {
    let mut cursor = input.cursor();
    while let Some((fragment, _, _)) = cursor.group(Delimiter::None) {
        cursor = fragment;
    }
    if cursor.eof() { input.span() } else { cursor.span() }
}

/// An identifier or a keyword, without `r#`.
pub fn name(input: ParseStream) -> Option<String> {
    Some(Ident::parse_any(input).ok()?.unraw().to_string())
}

/// What stands between the next brackets, of any kind.
pub fn brackets<'a>(input: &ParseBuffer<'a>) -> Result<ParseBuffer<'a>> {
    let content;
    if input.peek(token::Bracket) {
        bracketed!(content in input);
    } else if input.peek(token::Brace) {
        braced!(content in input);
    } else {
        parenthesized!(content in input);
    }
    Ok(content)
}

/// The items of a list with commas, which may end with one.
pub fn list<T>(input: ParseStream, mut item: impl FnMut(ParseStream) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(item(input)?);
        comma_or_end(input)?;
    }
    Ok(items)
}

pub fn comma_or_end(input: ParseStream) -> Result<()> {
    if input.is_empty() || input.parse::<Token![,]>().is_ok() {
        return Ok(());
    }
    Err(Error::new(next_span(input), "expected a comma"))
}
