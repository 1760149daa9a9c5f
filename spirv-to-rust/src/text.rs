//! Text from a module is untrusted. These functions keep it text wherever it is printed.

/// The text on one line, without characters that control a terminal or the direction of writing.
pub fn printable(text: &str) -> String {
    let is_control = |c: char| {
        c.is_control()
            || matches!(c, '\u{061c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
    };
    text.chars().map(|c| if is_control(c) { '\u{fffd}' } else { c }).collect()
}

/// The text as a code span of a doc comment, which it can't end or turn into a doctest.
pub fn code_span(text: &str) -> String {
    format!("`{}`", printable(text).replace('`', "'"))
}
