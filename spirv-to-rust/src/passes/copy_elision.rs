//! Passes a variable to a call by reference, where glslang passes a copy and then copies it back.
//!
//! `let t = x; f(&mut t); x = t;` becomes `f(&mut x);`. That is safe only for a local, since the
//! callee could reach a global by its name too.
//!
//! - Needs: `Phase::Declared`.
//! - Leaves: `Local::mutable` out of date.
//! - Order: after `nest`, which makes each copy a single statement.

use super::dead_code::count_reads;
use crate::ir::{Body, Function, Module, Stmt, StmtKind, rewrite_bodies};

/// How many statements may lie between the two copies. Each argument of the call adds up to two.
const MOST_BETWEEN: usize = 16;

pub fn run(function: &mut Function, module: &Module) {
    let mut reads = count_reads(function);
    let mut body = std::mem::take(&mut function.body);
    rewrite_bodies(&mut body, &mut |body| {
        for stmt in std::mem::take(body) {
            if absorb_copy_back(&stmt, body, function, &mut reads, module).is_none() {
                body.push(stmt);
            }
        }
    });
    function.body = body;
}

fn absorb_copy_back(
    stmt: &Stmt,
    before: &mut Body,
    function: &Function,
    reads: &mut [usize],
    module: &Module,
) -> Option<()> {
    let (place, copy) = match &stmt.kind {
        StmtKind::Let(local, value) => value.as_local().map(|copy| (function.local(*local), copy))?,
        StmtKind::Assign(place, value) => value.as_local().map(|copy| (place.clone(), copy))?,
        _ => return None,
    };
    let variable = place.root().as_local().filter(|_| !place.is_indexed())?;
    (function.locals[copy].source_name.is_empty() && reads[copy.index()] == 2).then_some(())?;
    let declares_copy = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Let(local, _) if local == copy);
    let distance = before.iter().rev().take(MOST_BETWEEN).position(declares_copy)?;
    let start = before.len() - 1 - distance;

    let (declaration, between) = before[start..].split_first_mut()?;
    let exprs = || between.iter().flat_map(Stmt::exprs);
    let is_straight = between.iter().all(|stmt| stmt.bodies().is_empty() && !stmt.is_jump());
    let is_passed = exprs().any(|expr| expr.any(&|part| module.passed_by_ref(part).any(|local| local == copy)));
    let declares_variable = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Let(local, _) if local == variable);
    let is_untouched = !exprs().any(|expr| expr.mentions(variable)) && !between.iter().any(declares_variable);
    let StmtKind::Let(declared, initial) = &mut declaration.kind else { return None };
    let is_new = declares_variable(stmt);
    (is_straight && is_passed && is_untouched && (is_new || *initial == place)).then_some(())?;

    for expr in between.iter_mut().flat_map(Stmt::exprs_mut) {
        expr.rewrite(&mut |part| {
            if part.as_local() == Some(copy) {
                *part = place.clone();
            }
        });
    }
    if is_new {
        *declared = variable;
        reads[variable.index()] += 1;
    } else {
        before.remove(start);
    }
    Some(())
}
