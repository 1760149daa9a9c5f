//! Splits a shader's source into tokens and declarations. The rules are WGSL's, which also serve for the languages like C.

/// A line and a column in bytes, both from 1, as naga puts them in `OpLine`.
pub type Position = (u32, u32);

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub at: Position,
}

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }
}

const PAIRS: [&str; 8] = ["<<", ">>", "<=", ">=", "==", "!=", "&&", "||"];

/// Block comments nest in WGSL ("Comments"), and in no other language.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comments {
    Nested,
    Flat,
}

pub fn tokens(source: &str, comments: Comments) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut open_comments = 0_u32;
    for (line, number) in source.lines().zip(1..) {
        let mut rest = line.trim_start();
        while let Some(first) = rest.chars().next() {
            let pair = rest.get(..2).unwrap_or_default();
            let in_comment = open_comments > 0 || pair == "/*";
            let length = match pair {
                "//" if !in_comment => break,
                "/*" if comments == Comments::Nested || open_comments == 0 => {
                    open_comments += 1;
                    2
                }
                "*/" if in_comment => {
                    open_comments -= 1;
                    2
                }
                _ if in_comment => first.len_utf8(),
                _ if PAIRS.contains(&pair) => 2,
                _ if first.is_ascii_digit() || first == '.' && pair.ends_with(|c: char| c.is_ascii_digit()) => {
                    number_length(rest)
                }
                _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            if !in_comment {
                tokens.push(Token { text: &rest[..length], at: (number, (line.len() - rest.len()) as u32 + 1) });
            }
            rest = rest[length..].trim_start();
        }
    }
    tokens
}

/// What stands outside all braces, in pieces that each end with a `;` or a `}`.
pub fn declarations<'a, 'b>(tokens: &'a [Token<'b>]) -> impl Iterator<Item = &'a [Token<'b>]> {
    let mut depth = 0;
    tokens.split_inclusive(move |token| {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        depth == 0 && matches!(token.text, ";" | "}")
    })
}

/// The items of a list with commas.
pub fn split_outside_brackets<'a, 'b>(tokens: &'a [Token<'b>]) -> impl Iterator<Item = &'a [Token<'b>]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth +=
            token.text.matches(['(', '[', '<']).count() as i32 - token.text.matches([')', ']', '>']).count() as i32;
        depth == 0 && token.text == ","
    })
}

/// The byte offset of a token in the source that it is from.
pub fn start_of(token: &Token, source: &str) -> usize {
    token.text.as_ptr().addr() - source.as_ptr().addr()
}

pub fn end_of(token: &Token, source: &str) -> usize {
    start_of(token, source) + token.text.len()
}

/// The source from the first token to the last.
pub fn text_of<'a>(tokens: &[Token], source: &'a str) -> &'a str {
    tokens.first().zip(tokens.last()).map_or("", |(first, last)| &source[start_of(first, source)..end_of(last, source)])
}

/// Replaces ranges of bytes, which come in order, with texts that have no more lines. No other line moves.
#[cfg(feature = "wgsl")]
pub fn replace_keeping_lines(
    source: &str,
    edits: impl IntoIterator<Item = (std::ops::Range<usize>, String)>,
) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (range, new) in edits {
        let lost_lines = source[range.clone()].matches('\n').count() - new.matches('\n').count();
        result.extend([&source[copied..range.start], " ", &"\n".repeat(lost_lines), &new]);
        copied = range.end;
    }
    result + &source[copied..]
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn number_length(text: &str) -> usize {
    let exponent = if text.starts_with("0x") || text.starts_with("0X") { ['p', 'P'] } else { ['e', 'E'] };
    let continues = |at, c| is_word(c) || c == '.' || matches!(c, '+' | '-') && text[..at].ends_with(exponent);
    text.char_indices().find(|&(at, c)| !continues(at, c)).map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::{Comments, tokens};

    #[test]
    fn comments_are_skipped_and_numbers_stay_whole() {
        let found = tokens("a.x<=1.5e-3f /* b /* c */\n d */ -0xe-.5 // e", Comments::Nested);
        let texts: Vec<_> = found.iter().map(|token| token.text).collect();
        assert_eq!(texts, ["a", ".", "x", "<=", "1.5e-3f", "-", "0xe", "-", ".5"]);
        assert_eq!(found[5].at, (2, 7));
    }
}
