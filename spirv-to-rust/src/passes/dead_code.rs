//! Removes temporaries that nothing reads. The source's variables stay, for the debugger.
//!
//! - Needs: `Phase::Declared`.
//! - Leaves: a bare `Eval` where the unread value has an effect or may fault.
//! - Order: after `copy_propagation`, and before `nest`, for which a dead read would count as a use.

use crate::ir::{Body, Expr, Function, Module, Stmt, StmtKind, walk_stmts};

pub fn remove(function: &mut Function, module: &Module) {
    let mut reads = count_reads(function);
    for (id, local) in function.locals.iter() {
        reads[id.index()] += usize::from(!local.source_name.is_empty());
    }
    function.params.iter().for_each(|param| reads[param.index()] += 1);
    sweep(&mut function.body, &mut reads, module);
}

/// How often each local is mentioned, other than as the whole target of an assignment.
pub fn count_reads(function: &Function) -> Vec<usize> {
    let mut reads = vec![0; function.locals.len()];
    walk_stmts(&function.body, &mut |stmt| {
        for expr in stmt.read_exprs() {
            expr.walk(&mut |part| part.as_local().into_iter().for_each(|local| reads[local.index()] += 1));
        }
    });
    reads
}

/// Goes backwards, so that what only dead code reads dies in the same sweep.
fn sweep(body: &mut Body, reads: &mut [usize], module: &Module) {
    let mut reversed = Vec::with_capacity(body.len());
    while let Some(mut stmt) = body.pop() {
        stmt.bodies_mut().into_iter().rev().for_each(|inner| sweep(inner, reads, module));
        if let Some(value) = take_unread(&mut stmt, reads) {
            if module.is_speculatable(&value) {
                value.walk(&mut |part| part.as_local().into_iter().for_each(|local| reads[local.index()] -= 1));
                continue;
            }
            stmt.kind = StmtKind::Eval(value);
        } else if let StmtKind::Assign(place, _) = &stmt.kind {
            // This write stays, and so must the declaration.
            place.as_local().into_iter().for_each(|local| reads[local.index()] += 1);
        }
        reversed.push(stmt);
    }
    body.extend(reversed.into_iter().rev());
}

fn take_unread(stmt: &mut Stmt, reads: &[usize]) -> Option<Expr> {
    match &mut stmt.kind {
        StmtKind::Let(local, value) if reads[local.index()] == 0 => Some(value.take()),
        StmtKind::Assign(place, value) if place.as_local().is_some_and(|local| reads[local.index()] == 0) => {
            Some(value.take())
        }
        _ => None,
    }
}
