//! Tells each sample and texel read which components of its result are used, so that it can skip the others.

use crate::ir::{
    Expr, Function, Id, ImageAction, ImageOperand, Local, Op, Scalar, StmtKind, Type, rewrite_bodies, rewrite_exprs,
    walk_exprs, walk_stmts,
};
use std::collections::HashMap;

const ALL: u8 = 0b1111;

/// A bit for each component that the operation takes from its first operand, if it only picks some.
fn picked(op: &Op) -> Option<u8> {
    match op {
        &Op::Part(index @ ..4) => Some(1 << index),
        Op::Swizzle(components) => Some(components.iter().fold(0, |bits, index| bits | 1 << index)),
        _ => None,
    }
}

fn narrow(value: &mut Expr, wanted: u8) {
    if let Op::Image(image) = &mut value.op
        && matches!(image.action, ImageAction::Sample | ImageAction::Fetch | ImageAction::Read)
        && image.operands.contains(&ImageOperand::ActiveLanes)
        && wanted != ALL
    {
        image.operands.push(ImageOperand::Wanted);
        value.args.push(Expr::new(Op::Literal(wanted.into()), vec![], Type::Scalar(Scalar::Uint(8))));
    }
}

pub fn run(function: &mut Function) {
    let mut used = HashMap::<Id<Local>, u8>::new();
    walk_exprs(&function.body, &mut |expr| {
        for local in expr.args.iter().filter_map(Expr::as_local) {
            *used.entry(local).or_default() |= picked(&expr.op).unwrap_or(ALL);
        }
    });
    walk_stmts(&function.body, &mut |stmt| {
        used.extend(stmt.exprs().into_iter().filter_map(Expr::as_local).map(|local| (local, ALL)));
    });
    rewrite_bodies(&mut function.body, &mut |body| {
        for stmt in body {
            if let StmtKind::Let(local, value) = &mut stmt.kind {
                narrow(value, used.get(local).copied().unwrap_or(ALL));
            }
        }
    });
    rewrite_exprs(&mut function.body, &mut |expr| {
        if let Some(wanted) = picked(&expr.op) {
            narrow(&mut expr.args[0], wanted);
        }
    });
}
