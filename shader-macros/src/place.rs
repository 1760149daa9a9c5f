//! Giving each generated token the position of the source line that it came from.
//!
//! Parsing text loses its lines, so they travel as marker identifiers among the code's tokens.

use std::fmt::Write;

use proc_macro::{Delimiter, Span, TokenStream, TokenTree};
use spirv_to_rust::Line;

use crate::tokens::{Error, Result, group};

/// What generated code calls the runtime, until `$crate` takes its place.
pub const RUNTIME: &str = "__shader_runtime";
/// Followed by `FILE_LINE`, or by nothing for code that has no place in the source.
const MARKER: &str = "__shader_line_";

/// The code, with a marker wherever the position changes.
pub fn mark(lines: &[Line]) -> String {
    let mut text = String::new();
    let mut position = None;
    for line in lines.iter().filter(|line| !line.text.is_empty()) {
        if line.at != position {
            position = line.at;
            text += MARKER;
            if let Some((file, line)) = position {
                let _ = write!(text, "{file}_{line}");
            }
        }
        let _ = writeln!(text, " {}", line.text);
    }
    text
}

/// `$crate { code } [ _ _ … ] …`, with a token for each line of each file.
pub fn place_input(input: TokenStream) -> Result<TokenStream> {
    let mut input = input.into_iter();
    let (Some(runtime), Some(TokenTree::Group(code))) = (input.next(), input.next()) else {
        return Err(Error::new(Span::call_site(), "use `shader_runtime::include_shader!`"));
    };
    let lines_of = |file| match file {
        TokenTree::Group(lines) => lines.stream().into_iter().map(|line| line.span()).collect(),
        _ => Vec::new(),
    };
    Ok(place(code.stream(), &runtime, code.span(), &input.map(lines_of).collect::<Vec<_>>()))
}

/// Removes the markers from `code`. Every token gets the hygiene of `home`, and its position too
/// unless `files` has a better one.
pub fn place(code: TokenStream, runtime: &TokenTree, home: Span, files: &[Vec<Span>]) -> TokenStream {
    Placer { runtime, home, files, current: home }.place(code)
}

struct Placer<'a> {
    runtime: &'a TokenTree,
    home: Span,
    files: &'a [Vec<Span>],
    current: Span,
}

impl Placer<'_> {
    fn place(&mut self, code: TokenStream) -> TokenStream {
        let mut placed = Vec::new();
        for mut token in code {
            match &token {
                TokenTree::Group(inner) => {
                    let opening = self.current;
                    let inside = self.place(inner.stream());
                    // Both brackets get one span. What a block does on its own, it does at its end.
                    let span = if inner.delimiter() == Delimiter::Brace { self.current } else { opening };
                    placed.push(group(inner.delimiter(), inside, span));
                    continue;
                }
                TokenTree::Ident(identifier) => {
                    let name = identifier.to_string();
                    if let Some(position) = name.strip_prefix(MARKER) {
                        self.current = self.line(position).map_or(self.home, |line| self.home.located_at(line));
                        continue;
                    }
                    if name == RUNTIME {
                        token = self.runtime.clone();
                    }
                }
                _ => {}
            }
            token.set_span(self.current);
            placed.push(token);
        }
        placed.into_iter().collect()
    }

    fn line(&self, position: &str) -> Option<Span> {
        let (file, line) = position.split_once('_')?;
        let lines = self.files.get(file.parse::<usize>().ok()?)?;
        lines.get(line.parse::<usize>().ok()?.checked_sub(1)?).copied()
    }
}
