//! Reads the notation of [`super::formulas`] into typed expressions, so that one formula serves
//! every type.
//!
//! It is C's, with `name = value;` for a step, `[a, b]` for a vector or a matrix, `.xyz` and `.0`
//! for parts, and a scalar type's name for a conversion. Only those tables are ever read, so a
//! mistake is a panic.

use super::names::short;
use crate::ir::{Binary, Builtin, Expr, Id, Op, Scalar, Signature, Type};

/// Operators, from the loosest to the tightest.
const OPERATORS: [&[Binary]; 5] = {
    use Binary::*;
    [&[OrElse], &[AndThen], &[Eq, Ne, Le, Ge, Lt, Gt], &[Add, Sub], &[Mul, Div]]
};

/// A function's body. Local `i` is the `i`th of its parameters and then of its steps.
pub struct Formula {
    pub steps: Vec<(&'static str, Expr)>,
    pub result: Expr,
}

struct Reader {
    rest: &'static str,
    locals: Vec<(&'static str, Type)>,
    /// The type of a number.
    scalar: Scalar,
}

pub fn read(text: &'static str, parameters: Vec<(&'static str, Type)>, scalar: Scalar) -> Formula {
    let mut reader = Reader { rest: "", locals: parameters, scalar };
    let (steps, result) = text.rsplit_once(';').unwrap_or(("", text));
    let steps = steps.split_terminator(';').map(|step| {
        let (name, value) = step.trim().split_once(" = ").expect("a step is an assignment");
        let value = reader.whole(value);
        reader.locals.push((name, value.ty));
        (name, value)
    });
    Formula { steps: steps.collect(), result: reader.whole(result) }
}

pub fn local(index: usize, ty: Type) -> Expr {
    Expr::new(Op::Local(Id::new(index)), vec![], ty)
}

impl Reader {
    fn whole(&mut self, text: &'static str) -> Expr {
        self.rest = text;
        let expr = self.conditional();
        assert!(self.rest.trim().is_empty(), "a formula has `{}` left over", self.rest);
        expr
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) {
        assert!(self.eat(token), "a formula lacks `{token}` before `{}`", self.rest);
    }

    fn take_while(&mut self, belongs: fn(char) -> bool) -> &'static str {
        let text = self.rest.trim_start();
        let (taken, rest) = text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()));
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> &'static str {
        self.take_while(|c| c.is_ascii_alphanumeric() || c == '_')
    }

    fn conditional(&mut self) -> Expr {
        let condition = self.binary(0);
        if !self.eat("?") {
            return condition;
        }
        let if_true = self.conditional();
        self.expect(":");
        condition.select(if_true, self.conditional())
    }

    fn binary(&mut self, level: usize) -> Expr {
        let Some(operators) = OPERATORS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1);
        while let Some(&op) = operators.iter().find(|op| self.eat(op.symbol())) {
            let right = self.binary(level + 1);
            left = if op.is_comparison() { left.compare(op, right) } else { left.binary(op, right) };
        }
        left
    }

    fn unary(&mut self) -> Expr {
        if self.eat("-") {
            let operand = self.unary();
            let ty = operand.ty;
            return Expr::new(Op::Negate, vec![operand], ty);
        }
        let mut expr = self.primary();
        while self.eat(".") {
            let part = self.word();
            expr = match part.parse::<usize>() {
                Ok(column) => expr.split().swap_remove(column),
                Err(_) => expr.swizzle(&part.chars().flat_map(|c| "xyzw".find(c)).map(|i| i as u8).collect::<Vec<_>>()),
            };
        }
        expr
    }

    fn list(&mut self, close: &str) -> Vec<Expr> {
        let mut items = vec![self.conditional()];
        while self.eat(",") {
            items.push(self.conditional());
        }
        self.expect(close);
        items
    }

    fn primary(&mut self) -> Expr {
        if self.eat("(") {
            return self.list(")").remove(0);
        } else if self.eat("[") {
            let parts = self.list("]");
            let ty = match parts[0].ty {
                Type::Vector(scalar, rows) => Type::Matrix { scalar, columns: parts.len() as u8, rows },
                _ => Type::Vector(self.scalar, parts.len() as u8),
            };
            return Expr::join(parts, ty);
        }
        let digits = self.take_while(|c| c.is_ascii_digit() || c == '.');
        let name = if digits.is_empty() { self.word() } else { digits };
        if self.eat("(") {
            return call(name, self.list(")"));
        } else if let Some(index) = self.locals.iter().position(|local| local.0 == name) {
            return local(index, self.locals[index].1);
        }
        let value = name.parse().expect("a formula's word is a local or a number");
        Expr::float(Type::Scalar(self.scalar), value)
    }
}

fn call(name: &str, mut args: Vec<Expr>) -> Expr {
    let ty = args[0].ty;
    let scalar = ty.scalar().expect("formulas are about numbers");
    let named = |name: &str| {
        let types = [Scalar::Int(8), Scalar::Uint(8), Scalar::Int(16), Scalar::Uint(16), Scalar::F16, Scalar::F32];
        types.into_iter().find(|&scalar| short(Type::Scalar(scalar)) == name)
    };
    if let Some(to) = named(name) {
        return args.remove(0).convert(to);
    } else if let Some(part) = name.strip_prefix("as_").and_then(named) {
        return args.remove(0).bitcast(Type::Vector(part, 32 / part.bits()));
    }
    match name {
        "zero" => Expr::zero(ty),
        "word" => args.remove(0).bitcast(Type::U32),
        "extend" => Expr::new(Op::Extend, args, Type::Vector(scalar, 4)),
        _ => {
            let builtin = *Builtin::ALL.iter().find(|it| it.name() == name).expect("a formula calls a builtin");
            if let Signature::Reduction(_) = builtin.properties().signature {
                return Expr::builtin(builtin, args, Type::Scalar(scalar));
            }
            let components = ty.shape().map_or(1, |shape| shape.1);
            Expr::builtin(builtin, args.into_iter().map(|arg| arg.splat(components)).collect(), ty)
        }
    }
}
