//! As much of WGSL's grammar as it takes to find statements and to read what a `let` computes.

use crate::tokens::{Position, Token};
use std::collections::{HashMap, HashSet};

/// Deeper expressions are not read, which bounds the recursion.
pub const DEEPEST: usize = 48;

pub struct Function<'a> {
    pub line: u32,
    /// The parameters that have no attribute. In an entry point they are structs.
    pub plain_parameters: Vec<&'a str>,
    /// In the order in which naga writes them: the update of a `for` follows its body.
    pub statements: Vec<Statement<'a>>,
    pub expressions: Vec<Expression<'a>>,
}

pub struct Statement<'a> {
    pub start: Position,
    pub end: Position,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind<'a> {
    Let {
        name: &'a str,
        value: usize,
    },
    /// It becomes no instruction: a constant, a second name for a value, a `break`.
    Silent,
    /// `return` or `discard`.
    Exit,
    Other,
}

/// Operands are indices into [`Function::expressions`].
pub enum Expression<'a> {
    /// Whatever naga works out while it compiles.
    Constant,
    Parameter(&'a str),
    Variable(&'a str),
    /// A use of the `let` that has this value.
    Let(usize),
    /// `&x`.
    Address(usize),
    /// `*p`.
    Indirection(usize),
    /// A member, a swizzle or an element.
    Part(usize),
    Operator(&'a str, Vec<usize>),
    Call(&'a str, Vec<usize>),
    Unknown,
}

pub fn functions<'a>(tokens: &[Token<'a>]) -> HashMap<&'a str, Function<'a>> {
    let declared_by = |keywords: &[&str]| -> HashSet<&str> {
        tokens.windows(2).filter(|pair| keywords.contains(&pair[0].text)).map(|pair| pair[1].text).collect()
    };
    let (constants, user_functions) = (declared_by(&["const", "override"]), declared_by(&["fn"]));
    let read = |tokens: &[Token<'a>]| {
        let (header, body) = tokens.split_at(tokens.iter().position(|token| token.text == "{")?);
        let name = header.first()?;
        let is_plain = |it: &&[Token]| matches!(it[0].text, "(" | ",") && it[2].text == ":";
        let plain_parameters = header.windows(3).filter(is_plain).map(|it| it[1].text).collect();
        let function = Function { line: name.at.0, plain_parameters, statements: Vec::new(), expressions: Vec::new() };
        let mut parser = Parser { constants: &constants, user_functions: &user_functions, function, scope: vec![] };
        for pair in header.windows(2).filter(|pair| pair[1].text == ":") {
            let parameter = parser.add(Expression::Parameter(pair[0].text));
            parser.scope.push((pair[0].text, parameter));
        }
        parser.body(body);
        Some((name.text, parser.function))
    };
    tokens.split(|token| token.text == "fn").skip(1).filter_map(read).collect()
}

struct Parser<'a, 'b> {
    constants: &'b HashSet<&'a str>,
    user_functions: &'b HashSet<&'a str>,
    function: Function<'a>,
    /// What each name stands for, innermost last.
    scope: Vec<(&'a str, usize)>,
}

impl<'a> Parser<'a, '_> {
    fn body(&mut self, tokens: &[Token<'a>]) {
        // For each open block: the names outside it, and the update of its `for`.
        let mut blocks: Vec<(usize, &[Token])> = Vec::new();
        // Where the header of a `for` started, as a length of the scope.
        let mut in_for = None;
        for piece in tokens.split_inclusive(|token| matches!(token.text, ";" | "{" | "}")) {
            let Some((last, words)) = piece.split_last() else { continue };
            match (words, last.text) {
                ([first, _, initializer @ ..], ";") if first.text == "for" => {
                    in_for = Some(self.scope.len());
                    self.statement(initializer);
                }
                (_, "{") => match in_for.take() {
                    Some(outside) => blocks.push((outside, words.split_last().map_or(words, |(_, update)| update))),
                    None => {
                        self.statement(words);
                        blocks.push((self.scope.len(), &[]));
                    }
                },
                (_, "}") => {
                    let (outside, update) = blocks.pop().unwrap_or_default();
                    self.statement(update);
                    self.scope.truncate(outside);
                    if blocks.is_empty() {
                        return;
                    }
                }
                _ => self.statement(words),
            }
        }
    }

    fn statement(&mut self, tokens: &[Token<'a>]) {
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return };
        let mut value = tokens.splitn(2, |token| token.text == "=").nth(1).unwrap_or_default();
        let kind = match (first.text, tokens.get(1)) {
            ("let", Some(name)) => {
                let read = self.expression(&mut value, 0, 0).filter(|_| value.is_empty());
                let value = read.unwrap_or_else(|| self.add(Expression::Unknown));
                let meaning = self.add(Expression::Let(value));
                self.scope.push((name.text, meaning));
                match self.function.expressions[value] {
                    Expression::Constant | Expression::Parameter(_) | Expression::Let(_) | Expression::Address(_) => {
                        Kind::Silent
                    }
                    _ => Kind::Let { name: name.text, value },
                }
            }
            ("var", Some(name)) => {
                let read = self.expression(&mut value, 0, 0).map(|value| &self.function.expressions[value]);
                let is_silent = matches!(read, None | Some(Expression::Constant)) && value.is_empty();
                let variable = self.add(Expression::Variable(name.text));
                self.scope.push((name.text, variable));
                if is_silent { Kind::Silent } else { Kind::Other }
            }
            ("return" | "discard", _) => Kind::Exit,
            ("const" | "const_assert" | "case" | "default", _) | (_, None) if first.is_name() => Kind::Silent,
            _ => Kind::Other,
        };
        self.function.statements.push(Statement { start: first.at, end: last.at, kind });
    }

    fn add(&mut self, expression: Expression<'a>) -> usize {
        let is_constant = |&operand: &usize| matches!(self.function.expressions[operand], Expression::Constant);
        let is_folded = match &expression {
            Expression::Part(base) => is_constant(base),
            Expression::Operator(_, operands) => operands.iter().all(is_constant),
            Expression::Call(name, operands) => !self.user_functions.contains(name) && operands.iter().all(is_constant),
            _ => false,
        };
        self.function.expressions.push(if is_folded { Expression::Constant } else { expression });
        self.function.expressions.len() - 1
    }

    /// Reads operators that bind more tightly than `loosest`.
    fn expression(&mut self, tokens: &mut &[Token<'a>], loosest: u8, depth: usize) -> Option<usize> {
        let mut left = self.operand(tokens, depth + 1)?;
        while let Some(operator) = tokens.first().filter(|token| precedence(token.text) > loosest) {
            tokens.split_off_first();
            let right = self.expression(tokens, precedence(operator.text), depth + 1)?;
            left = self.add(Expression::Operator(operator.text, vec![left, right]));
        }
        Some(left)
    }

    fn operand(&mut self, tokens: &mut &[Token<'a>], depth: usize) -> Option<usize> {
        let first = tokens.split_off_first().filter(|_| depth < DEEPEST)?;
        let is_generic = ["vec", "mat", "array", "bitcast"].iter().any(|start| first.text.starts_with(start));
        if is_generic && self.find(first.text).is_none() && take(tokens, "<") {
            *tokens = &tokens[tokens.iter().position(|token| token.text == "(")?..];
        }
        let mut value = match first.text {
            "-" | "!" | "~" | "&" | "*" => {
                let operand = self.operand(tokens, depth + 1)?;
                return Some(self.add(match first.text {
                    "&" => Expression::Address(operand),
                    "*" => Expression::Indirection(operand),
                    operator => Expression::Operator(operator, vec![operand]),
                }));
            }
            "(" => self.expression(tokens, 0, depth).filter(|_| take(tokens, ")"))?,
            name if first.is_name() && take(tokens, "(") => {
                let mut arguments = Vec::new();
                while !take(tokens, ")") {
                    arguments.push(self.expression(tokens, 0, depth)?);
                    take(tokens, ",");
                }
                self.add(Expression::Call(name, arguments))
            }
            name => self.find(name).unwrap_or_else(|| {
                let is_constant = !first.is_name() || matches!(name, "true" | "false") || self.constants.contains(name);
                self.add(if is_constant { Expression::Constant } else { Expression::Variable(name) })
            }),
        };
        loop {
            let mut part = Expression::Part(value);
            if take(tokens, ".") {
                tokens.split_off_first()?;
            } else if take(tokens, "[") {
                let index = self.expression(tokens, 0, depth).filter(|_| take(tokens, "]"))?;
                let is_constant = |at: usize| matches!(self.function.expressions[at], Expression::Constant);
                if is_constant(value) && !is_constant(index) {
                    part = Expression::Unknown;
                }
            } else {
                return Some(value);
            }
            value = self.add(part);
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.scope.iter().rev().find(|(known, _)| *known == name).map(|&(_, meaning)| meaning)
    }
}

fn take(tokens: &mut &[Token], text: &str) -> bool {
    tokens.first().is_some_and(|token| token.text == text) && tokens.split_off_first().is_some()
}

/// WGSL requires parentheses wherever the order within a level would matter.
fn precedence(operator: &str) -> u8 {
    match operator {
        "||" | "&&" => 1,
        "|" | "^" | "&" => 2,
        "==" | "!=" | "<" | ">" | "<=" | ">=" => 3,
        "<<" | ">>" => 4,
        "+" | "-" => 5,
        "*" | "/" | "%" => 6,
        _ => 0,
    }
}
