//! Splits a shader's source into tokens. The rules are WGSL's, which also serve for the languages like C.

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

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    // Block comments nest (WGSL, "Comments").
    let mut open_comments = 0_u32;
    for (line, number) in source.lines().zip(1..) {
        let mut rest = line.trim_start();
        while let Some(first) = rest.chars().next() {
            let pair = rest.get(..2).unwrap_or_default();
            let in_comment = open_comments > 0 || pair == "/*";
            let length = match pair {
                "//" if !in_comment => break,
                "/*" => {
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
    use super::tokens;

    #[test]
    fn comments_are_skipped_and_numbers_stay_whole() {
        let found = tokens("a.x<=1.5e-3f /* b /* c */\n d */ -0xe-.5 // e");
        let texts: Vec<_> = found.iter().map(|token| token.text).collect();
        assert_eq!(texts, ["a", ".", "x", "<=", "1.5e-3f", "-", "0xe", "-", ".5"]);
        assert_eq!(found[5].at, (2, 7));
    }
}
