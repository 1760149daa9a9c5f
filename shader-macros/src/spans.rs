//! Gives each generated token the span of the source line that it came from.
//!
//! Tokens that are parsed from text don't know their line, so marker identifiers among them say it.
//!
//! This module uses the compiler's own tokens. It visits each token of a shader in an unoptimised
//! build, where proc-macro2 would wrap every one of them.

use std::fmt::Write;

use proc_macro::{Delimiter, Group, Span, TokenStream, TokenTree};
use spirv_to_rust::Line;

use crate::CALLED_DIRECTLY;

/// What generated code calls the runtime, until `$crate` takes its place.
pub const RUNTIME: &str = "__shader_runtime";
/// The start of a marker. `FILE_LINE` follows it, unless the code comes from no line of the source.
const MARKER: &str = "__shader_line_";

/// The code, with a marker wherever the position changes.
pub fn with_markers(lines: &[Line]) -> String {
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

/// Takes `$crate { code } [ _ _ … ] …`, with a token for each line of each file, and gives the code
/// without its markers. Every token gets the hygiene of the braces.
pub fn respan(input: TokenStream) -> syn::Result<TokenStream> {
    let mut input = input.into_iter();
    let (Some(runtime), Some(TokenTree::Group(code))) = (input.next(), input.next()) else {
        return Err(syn::Error::new(Span::call_site().into(), CALLED_DIRECTLY));
    };
    let lines_of = |file| match file {
        TokenTree::Group(lines) => lines.stream().into_iter().map(|line| line.span()).collect(),
        _ => Vec::new(),
    };
    let (files, call) = (input.map(lines_of).collect(), code.span());
    Ok(Respanner { runtime, call, files, current: call }.respan(code.stream()))
}

struct Respanner {
    runtime: TokenTree,
    /// The span for code that comes from no line of the source: the path in the macro's call.
    call: Span,
    /// The span of each line of each file.
    files: Vec<Vec<Span>>,
    /// The span that the last marker named.
    current: Span,
}

impl Respanner {
    fn respan(&mut self, code: TokenStream) -> TokenStream {
        let mut tokens = Vec::new();
        for mut token in code {
            match &token {
                TokenTree::Group(inner) => {
                    let opening = self.current;
                    let mut group = Group::new(inner.delimiter(), self.respan(inner.stream()));
                    // A group has one span for both brackets. A block takes that of its last line,
                    // since the code that rustc adds for a block, such as drops, runs at its end.
                    group.set_span(if inner.delimiter() == Delimiter::Brace { self.current } else { opening });
                    tokens.push(group.into());
                    continue;
                }
                TokenTree::Ident(identifier) => {
                    let name = identifier.to_string();
                    if let Some(position) = name.strip_prefix(MARKER) {
                        self.current = self.line(position).map_or(self.call, |line| self.call.located_at(line));
                        continue;
                    }
                    if name == RUNTIME {
                        token = self.runtime.clone();
                    }
                }
                _ => {}
            }
            token.set_span(self.current);
            tokens.push(token);
        }
        tokens.into_iter().collect()
    }

    fn line(&self, position: &str) -> Option<Span> {
        let (file, line) = position.split_once('_')?;
        let lines = self.files.get(file.parse::<usize>().ok()?)?;
        lines.get(line.parse::<usize>().ok()?.checked_sub(1)?).copied()
    }
}
