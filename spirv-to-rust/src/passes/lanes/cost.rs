//! A rough count of the operations on lanes in a piece of code.

use crate::ir::{Binary, Expr, LaneOp, Op, Stmt, StmtKind, Type, walk_stmts};

/// The functions that take an instruction or two for each component.
const CHEAP: [&str; 21] = [
    "abs",
    "all",
    "any",
    "ceil",
    "clamp",
    "dot",
    "equal",
    "floor",
    "fma",
    "fract",
    "greater_than",
    "greater_than_equal",
    "less_than",
    "less_than_equal",
    "max",
    "min",
    "mix",
    "not_equal",
    "select",
    "shl",
    "shr",
];

/// Of what is left to a call, or to a long sequence.
const DEAR: usize = 8;

pub fn of_body(body: &[Stmt]) -> usize {
    let mut cost = 0;
    walk_stmts(body, &mut |stmt| {
        stmt.exprs().into_iter().for_each(|expr| expr.walk(&mut |part| cost += of_operation(part)));
        if let StmtKind::Assign(place, _) = &stmt.kind {
            cost += scalars(place.ty);
        }
    });
    cost
}

/// Without its operands.
pub fn of_operation(expr: &Expr) -> usize {
    let width = || expr.args.iter().map(|arg| scalars(arg.ty)).max().unwrap_or(1);
    match &expr.op {
        Op::Binary(Binary::Div | Binary::Rem) => 4 * width(),
        Op::Binary(_) | Op::Negate | Op::Not | Op::Select | Op::Convert | Op::Bitcast => width(),
        Op::Builtin(name) if CHEAP.contains(name) => width(),
        Op::Builtin(_) => DEAR * width(),
        Op::Lanes(LaneOp::Spread | LaneOp::Turn | LaneOp::Apart) => 0,
        Op::Lanes(LaneOp::Method("choose")) => width(),
        Op::Lanes(LaneOp::Method(_) | LaneOp::Function(_)) => 1,
        Op::Lanes(_) | Op::Index { .. } | Op::Call(_) | Op::Memory { .. } | Op::Image(_) | Op::Group(_) => 2 * DEAR,
        _ => 0,
    }
}

fn scalars(ty: Type) -> usize {
    match ty {
        Type::Void | Type::Scalar(_) => 1,
        Type::Vector(_, components) => components.into(),
        Type::Matrix { columns, rows, .. } => usize::from(columns * rows),
        _ => 4 * DEAR,
    }
}
