//! What another device may make of a float operation, for `assert_portable` (Vulkan, "Precision and Operation
//! of SPIR-V Instructions").

use super::columns;
use crate::ir::{Approximation, Binary, Builtin, CheckedOp, Expr, Id, Local, Module, Op, Scalar, Stmt, StmtKind};
use std::collections::HashMap;

/// Whether it computes with floats. What only moves them must keep their bits.
pub fn is_variable(operation: &Expr) -> bool {
    let takes_floats = operation.args.first().is_some_and(|first| first.ty.is_float());
    takes_floats
        && match operation.op {
            Op::Builtin(Builtin::Transpose | Builtin::IsNan | Builtin::IsInf) => false,
            Op::Convert => operation.ty.is_float(),
            ref op => matches!(op, Op::Binary(_) | Op::Builtin(_)),
        }
}

/// Whether the operation has products and sums of its own, which `NoContraction` keeps as they are.
pub fn may_fuse(operation: &Expr) -> bool {
    matches!(operation.op, Op::Builtin(Builtin::Fma | Builtin::Dot | Builtin::Cross))
}

/// The result on the device that is being tried. The operands must be cheap to repeat.
pub fn varied(operation: &Expr, is_precise: bool, module: &Module) -> Expr {
    let operands: Vec<_> = operation.args.iter().map(|operand| flushed(operand.clone(), module)).collect();
    let plain = Expr { args: operands.clone(), ..operation.clone() };
    let (first, last) = (&operands[0], &operands[operands.len() - 1]);
    let result = match operation.op {
        Op::Binary(Binary::Div) if operation.ty.shape().is_some() => quotient(first, last),
        Op::Builtin(builtin @ (Builtin::Rem | Builtin::Modulo)) => {
            let whole =
                quotient(first, last).apply(if builtin == Builtin::Rem { Builtin::Trunc } else { Builtin::Floor });
            // Only an error in the quotient is to show, and not that of this formula.
            let exact = first.clone().binary(Binary::Div, last.clone());
            let exact = exact.apply(if builtin == Builtin::Rem { Builtin::Trunc } else { Builtin::Floor });
            let other = first.clone().binary(Binary::Sub, last.clone().binary(Binary::Mul, whole.clone()));
            whole.compare(Binary::Eq, exact).select(plain, other)
        }
        _ if may_fuse(operation) && !is_precise => {
            let fuses = Expr::new(Op::Checked(CheckedOp::Fuses), vec![], crate::ir::Type::BOOL);
            fuses.select(contracted(&plain), plain)
        }
        Op::Builtin(builtin) => match approximation(builtin) {
            Some(kind) if first.ty == plain.ty => approximate(kind, plain, first.clone()),
            Some(kind) => approximate(kind, plain.clone(), plain),
            None => plain,
        },
        _ => plain,
    };
    flushed(result, module)
}

/// The row of the table that gives a function's error. One that is inherited from a formula has at least that
/// of the formula's last step.
fn approximation(builtin: Builtin) -> Option<Approximation> {
    use Builtin::*;
    Some(match builtin {
        Sqrt | Length | Distance | Tan | Tanh => Approximation::Root,
        InverseSqrt => Approximation::InverseRoot,
        Normalize => Approximation::UnitVector,
        Exp | Exp2 => Approximation::Exponential,
        Log | Log2 => Approximation::Logarithm,
        Pow => Approximation::Power,
        Sin | Cos => Approximation::Sine,
        Atan | Atan2 | Asin | Acos => Approximation::Arctangent,
        _ => return None,
    })
}

fn approximate(kind: Approximation, result: Expr, operand: Expr) -> Expr {
    let ty = result.ty;
    Expr::new(Op::Checked(CheckedOp::Approximate(kind)), vec![result, operand], ty)
}

/// A scalar as a vector like `other`, if that is one.
fn widened(value: &Expr, other: &Expr) -> Expr {
    value.clone().splat(other.ty.shape().map_or(1, |(_, count)| count))
}

fn quotient(dividend: &Expr, divisor: &Expr) -> Expr {
    let (dividend, divisor) = (widened(dividend, divisor), widened(divisor, dividend));
    approximate(Approximation::Quotient, dividend.binary(Binary::Div, divisor.clone()), divisor)
}

pub fn flushed(value: Expr, module: &Module) -> Expr {
    match value.ty.scalar() {
        Some(Scalar::Float(kind)) if !kind.is_small() && !module.preserves_subnormals.contains(&kind.bits()) => {
            let flush = |column: Expr| Expr { op: Op::Checked(CheckedOp::Flush), args: vec![column.clone()], ..column };
            let flushed: Vec<_> = columns(&value).into_iter().map(flush).collect();
            if value.ty.shape().is_some() { flushed[0].clone() } else { Expr::join(flushed, value.ty) }
        }
        _ => value,
    }
}

fn fma(x: Expr, y: Expr, z: Expr) -> Expr {
    let ty = z.ty;
    Expr::builtin(Builtin::Fma, vec![x, y, z], ty)
}

fn negated(value: Expr) -> Expr {
    Expr { op: Op::Negate, args: vec![value.clone()], ..value }
}

/// An operation that [`may_fuse`], the other way than the runtime has it.
fn contracted(operation: &Expr) -> Expr {
    let (x, y) = (operation.args[0].clone(), operation.args[1].clone());
    match operation.op {
        Op::Builtin(Builtin::Fma) => x.binary(Binary::Mul, y).binary(Binary::Add, operation.args[2].clone()),
        Op::Builtin(Builtin::Cross) => {
            let [next, previous] = [[1, 2, 0], [2, 0, 1]].map(|order| [&x, &y].map(|it| it.clone().swizzle(&order)));
            let subtrahend = previous[0].clone().binary(Binary::Mul, next[1].clone());
            fma(next[0].clone(), previous[1].clone(), negated(subtrahend))
        }
        _ => {
            let mut pairs = x.split().into_iter().zip(y.split());
            let first = pairs.next().map_or(Expr::zero(operation.ty), |(x, y)| x.binary(Binary::Mul, y));
            pairs.fold(first, |sum, (x, y)| fma(x, y, sum))
        }
    }
}

/// `sum` with one rounding, where it has `x * y` at `position` and `z` as its other operand.
pub fn fused(sum: &Expr, position: usize, [x, y, z]: [Expr; 3]) -> Expr {
    let [x, y, z] = [x, y, z].map(|operand| widened(&operand, sum));
    match (sum.op == Op::Binary(Binary::Sub), position) {
        (false, _) => fma(x, y, z),
        (true, 0) => fma(x, y, negated(z)),
        (true, _) => fma(negated(x), y, z),
    }
}

/// The locals that hold a product which may be fused, in a run of statements without bodies. Each has the
/// factors, and the call that multiplies them.
#[derive(Default)]
pub struct Products(HashMap<Id<Local>, (Vec<Expr>, Expr)>);

impl Products {
    /// If the statement adds or subtracts such a product, its position among the operands and its entry.
    pub fn summed_in(&self, stmt: &Stmt) -> Option<(usize, Vec<Expr>, Expr)> {
        let StmtKind::Assign(_, sum @ Expr { op: Op::Binary(Binary::Add | Binary::Sub), .. }) = &stmt.kind else {
            return None;
        };
        sum.args
            .iter()
            .all(|term| term.args.iter().all(|part| !is_variable(part)) && !is_variable(term))
            .then_some(())?;
        sum.args.iter().enumerate().find_map(|(position, term)| {
            let (factors, call) = self.0.get(&term.as_local()?)?.clone();
            Some((position, factors, call))
        })
    }

    /// Follows a statement. `plain` is how it was before its operations became calls, unless it has bodies.
    pub fn note(&mut self, plain: Option<&Stmt>, stmt: &Stmt, is_precise: bool, module: &Module) {
        let Some(plain) = plain else { return self.0.clear() };
        let entry = match (&plain.kind, &stmt.kind) {
            (StmtKind::Assign(_, value @ Expr { op: Op::Binary(Binary::Mul), .. }), StmtKind::Assign(_, call)) => {
                let is_simple = |factor: &Expr| factor.ty.shape().is_some() && !factor.any(&is_variable);
                let may_fuse = !is_precise && value.ty.is_float() && value.args.iter().all(is_simple);
                may_fuse.then(|| (value.args.clone(), call.clone()))
            }
            (StmtKind::Assign(_, value), _) => value.as_local().and_then(|source| self.0.get(&source)).cloned(),
            _ => None,
        };
        module.written(plain, &mut |local| drop(self.0.remove(&local)));
        self.0.extend(plain.assigned().zip(entry));
    }
}
