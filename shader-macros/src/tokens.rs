//! Reading and writing tokens without a parsing library, which users would have to compile.

use std::collections::VecDeque;

use proc_macro::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};

/// A compile error at one of the macro's arguments.
pub struct Error {
    span: Span,
    message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    pub fn into_tokens(self) -> TokenStream {
        parse_at(&format!("compile_error! {{ {} }}", Literal::string(&self.message)), self.span)
    }
}

/// The tokens of Rust text that this crate wrote, all at `span`.
pub fn parse_at(text: &str, span: Span) -> TokenStream {
    respan(text.parse().expect("the macro's own text is Rust"), span)
}

fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let moved = |token| match token {
        TokenTree::Group(inner) => group(inner.delimiter(), respan(inner.stream(), span), span),
        mut token => {
            token.set_span(span);
            token
        }
    };
    tokens.into_iter().map(moved).collect()
}

pub fn group(delimiter: Delimiter, tokens: TokenStream, span: Span) -> TokenTree {
    let mut group = Group::new(delimiter, tokens);
    group.set_span(span);
    group.into()
}

/// Tokens that are being read. The invisible groups of other macros' fragments are opened.
pub struct Cursor {
    tokens: VecDeque<TokenTree>,
    /// Where a complaint about missing tokens points.
    end: Span,
}

impl Cursor {
    pub fn new(tokens: TokenStream, end: Span) -> Self {
        let mut flat = VecDeque::new();
        for token in tokens {
            match token {
                TokenTree::Group(inner) if inner.delimiter() == Delimiter::None => {
                    flat.extend(Self::new(inner.stream(), end).tokens);
                }
                token => flat.push_back(token),
            }
        }
        Self { tokens: flat, end }
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// That of the next token.
    pub fn span(&self) -> Span {
        self.tokens.front().map_or(self.end, TokenTree::span)
    }

    pub fn error<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Error::new(self.span(), message))
    }

    pub fn next(&mut self) -> Option<TokenTree> {
        self.tokens.pop_front()
    }

    pub fn eat(&mut self, punctuation: char) -> bool {
        self.tokens.pop_front_if(|token| matches!(token, TokenTree::Punct(found) if *found == punctuation)).is_some()
    }

    pub fn identifier(&mut self) -> Option<String> {
        let name = self.tokens.pop_front_if(|token| matches!(token, TokenTree::Ident(_)))?.to_string();
        Some(name.strip_prefix("r#").unwrap_or(&name).into())
    }

    pub fn literal(&mut self) -> Option<String> {
        self.tokens.pop_front_if(|token| matches!(token, TokenTree::Literal(_))).map(|token| token.to_string())
    }

    /// What stands between the next brackets of any kind.
    pub fn brackets(&mut self) -> Option<Cursor> {
        match self.tokens.pop_front_if(|token| matches!(token, TokenTree::Group(_)))? {
            TokenTree::Group(inner) => Some(Self::new(inner.stream(), inner.span_close())),
            _ => None,
        }
    }

    /// Calls `item` for each item of a list with commas, which may end with one.
    pub fn each(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        while !self.is_empty() {
            item(self)?;
            self.end_item()?;
        }
        Ok(())
    }

    pub fn is_at_end_of_item(&self) -> bool {
        self.tokens.front().is_none_or(|token| matches!(token, TokenTree::Punct(found) if *found == ','))
    }

    pub fn end_item(&mut self) -> Result<()> {
        if self.eat(',') || self.is_empty() { Ok(()) } else { self.error("expected a comma") }
    }
}
