//! Finds the loops that C can spell with `for`.

use crate::ir::{Body, ForLoop, Id, Label, Local, Stmt, StmtKind, walk_exprs, walk_stmts};
use std::collections::HashMap;

const MOST_STEPS: usize = 2;

pub fn find(body: &Body) -> HashMap<Label, ForLoop> {
    let mut loops = HashMap::new();
    let mut bodies = vec![body];
    while let Some(body) = bodies.pop() {
        for (index, stmt) in body.iter().enumerate() {
            bodies.extend(stmt.bodies());
            if let StmtKind::Loop { label, body: inner, .. } = &stmt.kind
                && let steps @ [_, ..] = steps(stmt, *label, inner)
            {
                let declares_counter =
                    body[..index].last().is_some_and(|before| is_counter(before, stmt, steps, &body[index + 1..]));
                loops.insert(*label, ForLoop { steps: steps.len(), declares_counter });
            }
        }
    }
    loops
}

/// The assignments at the end of a loop's body that can move into its head. Each stands on the
/// loop's line of the source, and counts something that the condition reads.
fn steps<'s>(repeat: &Stmt, label: Label, body: &'s [Stmt]) -> &'s [Stmt] {
    // C's `continue` would run the steps, which the IR's skips.
    let (mut skips_steps, mut declared) = (false, Vec::new());
    walk_stmts(body, &mut |inner| match inner.kind {
        StmtKind::Continue(target) => skips_steps |= target == label,
        StmtKind::Let(local, _) => declared.push(local),
        _ => {}
    });
    let is_step = |step: &&Stmt| match &step.kind {
        StmtKind::Assign(place, value) if !skips_steps && step.at.source_line() == repeat.at.source_line() => {
            let counts = matches!(&value.args[..], [left, right] if left == place && right.args.is_empty());
            let is_tested = repeat.exprs().iter().any(|condition| condition.any(&|part| part == place));
            counts && is_tested && !declared.iter().any(|&local| mentions(std::slice::from_ref(step), local))
        }
        _ => false,
    };
    &body[body.len() - body.iter().rev().take(MOST_STEPS).take_while(is_step).count()..]
}

/// Whether `before` declares a local that the loop steps, and that nothing `after` the loop uses.
fn is_counter(before: &Stmt, repeat: &Stmt, steps: &[Stmt], after: &[Stmt]) -> bool {
    let StmtKind::Let(local, value) = &before.kind else { return false };
    value.ty.shape().is_some()
        && before.at.source_line() == repeat.at.source_line()
        && mentions(steps, *local)
        && !mentions(after, *local)
}

fn mentions(body: &[Stmt], local: Id<Local>) -> bool {
    let mut found = false;
    walk_exprs(body, &mut |expr| found |= expr.as_local() == Some(local));
    found
}
