//! Gives a loop a counter of its own, so that it can stay uniform although its last value is read afterwards.
//!
//! Lanes that leave `for (i = 0; i < n; i++)` one by one each keep their own `i`, but those that stay all agree. So
//! the loop counts in a new variable, and each jump out of it copies that to `i`.

use crate::ir::{
    Binary, Body, Expr, Function, Id, Local, Op, Stmt, StmtKind, expand_stmts, rewrite_bodies, rewrite_exprs,
    walk_exprs, walk_stmts,
};

pub fn run(function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    rewrite_bodies(&mut body, &mut |body| {
        for at in (1..body.len()).rev() {
            split_counter(body, at, function);
        }
    });
    function.body = body;
}

/// If `body[at]` is a loop, and the statement before it sets a counter that is read after it.
fn split_counter(body: &mut Body, at: usize, function: &mut Function) {
    let (before, from_loop) = body.split_at_mut(at);
    let (Some(start), [the_loop, after @ ..]) = (before.last(), from_loop) else { return };
    let (counter, first) = match &start.kind {
        StmtKind::Let(local, value) => (Some(*local), value),
        StmtKind::Assign(place, value) => (place.as_local(), value),
        _ => return,
    };
    let (Some(counter), Op::Literal(_) | Op::Zero) = (counter, &first.op) else { return };
    let mut is_read_after = false;
    walk_exprs(after, &mut |expr| is_read_after |= expr.as_local() == Some(counter));
    if !is_read_after || function.locals[counter].by_ref || !counts_in(the_loop, counter) {
        return;
    }
    let own = function.locals.add(function.locals[counter].clone());
    let declaration = StmtKind::Let(own, first.clone()).at(start.at);
    let mut inner_labels = Vec::new();
    let StmtKind::Loop { label: own_label, body: inner, .. } = &mut the_loop.kind else { return };
    walk_stmts(inner, &mut |stmt| {
        if let StmtKind::Loop { label, .. } | StmtKind::Block { label, .. } = stmt.kind {
            inner_labels.push(label);
        }
    });
    rewrite_exprs(inner, &mut |expr| {
        if expr.as_local() == Some(counter) {
            *expr = function.local(own);
        }
    });
    expand_stmts(inner, &mut |stmt, out| {
        let leaves = match stmt.kind {
            StmtKind::Exit(label) => !inner_labels.contains(&label),
            StmtKind::Continue(label) => label != *own_label && !inner_labels.contains(&label),
            _ => false,
        };
        if leaves {
            out.push(StmtKind::Assign(function.local(counter), function.local(own)).at(stmt.at));
        }
        out.push(stmt);
    });
    body.insert(at, declaration);
}

/// Whether this is a loop that assigns the integer only at its end, by adding or subtracting a literal.
fn counts_in(stmt: &Stmt, counter: Id<Local>) -> bool {
    let StmtKind::Loop { body, .. } = &stmt.kind else { return false };
    let Some((Stmt { kind: StmtKind::Assign(place, step), .. }, rest)) = body.split_last() else { return false };
    let mut is_assigned_elsewhere = false;
    walk_stmts(rest, &mut |stmt| is_assigned_elsewhere |= stmt.assigned() == Some(counter));
    place.as_local() == Some(counter) && is_step(step, counter) && !is_assigned_elsewhere
}

fn is_step(step: &Expr, counter: Id<Local>) -> bool {
    let (Op::Binary(Binary::Add | Binary::Sub), [from, by]) = (&step.op, &step.args[..]) else { return false };
    step.ty.is_integer() && from.as_local() == Some(counter) && by.as_literal().is_some()
}
