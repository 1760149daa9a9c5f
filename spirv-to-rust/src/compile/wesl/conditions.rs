//! Decides `@if`, `@elif` and `@else` in the text.
//!
//! WESL lets a condition stand before a block of declarations or statements, which then join the scope around it.
//! Bevy relies on that, and the last version of the wesl crate that builds with this crate's Rust doesn't have it.

use crate::tokens::{Comments, Token, end_of, replace_keeping_lines, start_of, text_of, tokens};
use wesl::syntax::{BinaryOperator, Expression, LiteralExpression, UnaryOperator};

/// Opens or removes each conditional block, and leaves `@if(true)` or `@if(false)` on all else. No line moves. What
/// isn't a valid condition stays, for the linker to report.
pub fn decide(text: &str, is_on: &dyn Fn(&str) -> bool) -> String {
    let tokens = tokens(text, Comments::Nested);
    // The tokens from the first to the last of each edit, and what takes their place.
    let mut edits: Vec<(usize, usize, &str)> = Vec::new();
    // For each open bracket, whether a branch of the chain of conditions in it has been taken.
    let mut chains: Vec<Option<bool>> = vec![None];
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let chain = chains.last_mut().expect("the outermost chain stays");
        match (token.text, attribute(&tokens, at, text, is_on, chain)) {
            (_, Some((last, is_taken))) => match (closing(&tokens, last + 1, "{", "}"), is_taken) {
                (Some(end), true) => edits.extend([(at, last + 1, ""), (end, end, "")]),
                (Some(end), false) => {
                    edits.push((at, end, ""));
                    at = end;
                }
                (None, true) => edits.push((at, last, "@if(true)")),
                (None, false) => edits.push((at, last, "@if(false)")),
            },
            ("{" | "(", _) => chains.push(None),
            ("}" | ")", _) if chains.len() > 1 => drop(chains.pop()),
            _ => {}
        }
        at += 1;
    }
    edits.sort_unstable();
    let range = |(first, last, new): (usize, usize, &str)| {
        (start_of(&tokens[first], text)..end_of(&tokens[last], text), new.into())
    };
    replace_keeping_lines(text, edits.into_iter().map(range))
}

/// If a condition starts at `at`, its last token and whether its branch is the one to take.
fn attribute(
    tokens: &[Token],
    at: usize,
    text: &str,
    is_on: &dyn Fn(&str) -> bool,
    chain: &mut Option<bool>,
) -> Option<(usize, bool)> {
    let keyword = tokens.get(at + 1).filter(|_| tokens[at].text == "@")?.text;
    let was_taken = match keyword {
        "if" => false,
        "elif" | "else" => (*chain)?,
        _ => return None,
    };
    let (last, holds) = match keyword {
        "else" => (at + 1, true),
        _ => {
            let last = closing(tokens, at + 2, "(", ")")?;
            (last, evaluate(&text_of(&tokens[at + 3..last], text).trim_end_matches(',').parse().ok()?, is_on)?)
        }
    };
    *chain = (keyword != "else").then_some(was_taken || holds);
    Some((last, holds && !was_taken))
}

/// The bracket that closes the one at `at`.
fn closing(tokens: &[Token], at: usize, open: &str, close: &str) -> Option<usize> {
    tokens.get(at).filter(|token| token.text == open)?;
    let mut depth = 0;
    (at..tokens.len()).find(|&index| {
        depth += i32::from(tokens[index].text == open) - i32::from(tokens[index].text == close);
        depth == 0
    })
}

fn evaluate(condition: &Expression, is_on: &dyn Fn(&str) -> bool) -> Option<bool> {
    let value = |part| evaluate(part, is_on);
    match condition {
        Expression::Literal(LiteralExpression::Bool(value)) => Some(*value),
        Expression::TypeOrIdentifier(name) if name.template_args.is_none() => Some(is_on(&name.ident.name())),
        Expression::Parenthesized(it) => value(&it.expression),
        Expression::Unary(it) if it.operator == UnaryOperator::LogicalNegation => Some(!value(&it.operand)?),
        Expression::Binary(it) if it.operator == BinaryOperator::ShortCircuitAnd => {
            Some(value(&it.left)? & value(&it.right)?)
        }
        Expression::Binary(it) if it.operator == BinaryOperator::ShortCircuitOr => {
            Some(value(&it.left)? | value(&it.right)?)
        }
        _ => None,
    }
}
