//! Recognizes the loops that C spells with `for`.

use crate::ir::{Expr, Id, Label, Local, Op, Stmt, StmtKind, walk_exprs, walk_stmts};

/// A loop's body, split as a `for` has it.
pub struct Parts<'s> {
    /// What comes before `block`.
    pub start: &'s [Stmt],
    /// The last statement before the steps, if it is a block. Leaving it is a `continue`.
    pub block: Option<(Label, &'s [Stmt])>,
    /// The assignments that end each iteration.
    pub steps: &'s [Stmt],
}

pub fn split<'s>(stmt: &Stmt, label: Label, body: &'s [Stmt]) -> Parts<'s> {
    let (mut skips_steps, mut declared) = (false, Vec::new());
    walk_stmts(body, &mut |inner| match inner.kind {
        StmtKind::Continue(target) => skips_steps |= target == label,
        StmtKind::Let(local, _) => declared.push(local),
        _ => {}
    });
    // A step stands on the loop's line, and counts something that the condition reads.
    let is_step = |step: &&Stmt| match &step.kind {
        StmtKind::Assign(place, value) if !skips_steps && step.at.source_line() == stmt.at.source_line() => {
            let counts = matches!(&value.args[..], [left, right] if left == place && right.args.is_empty());
            let is_tested = stmt.exprs().iter().any(|condition| condition.any(&|part| part == place));
            counts && is_tested && !declared.iter().any(|&local| mentions(std::slice::from_ref(step), local))
        }
        _ => false,
    };
    let count = body.iter().rev().take(2).take_while(is_step).count();
    let (rest, steps) = body.split_at(body.len() - count);
    match rest {
        [start @ .., Stmt { kind: StmtKind::Block { label, body }, .. }] => {
            Parts { start, block: Some((*label, body)), steps }
        }
        _ => Parts { start: rest, block: None, steps },
    }
}

/// The declaration that can move into the head of the loop after it, if `body` starts with one.
pub fn counter(body: &[Stmt]) -> Option<(Id<Local>, &Expr)> {
    let [Stmt { kind: StmtKind::Let(local, value), .. }, next, rest @ ..] = body else { return None };
    let StmtKind::Loop { label, body: inner, .. } = &next.kind else { return None };
    let is_stepped = value.ty.shape().is_some() && mentions(split(next, *label, inner).steps, *local);
    (is_stepped && body[0].at.source_line() == next.at.source_line() && !mentions(rest, *local))
        .then_some((*local, value))
}

fn mentions(body: &[Stmt], local: Id<Local>) -> bool {
    let mut found = false;
    walk_exprs(body, &mut |expr| found |= expr.op == Op::Local(local));
    found
}
