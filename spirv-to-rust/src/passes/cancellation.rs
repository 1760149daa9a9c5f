//! Lets a loop that may be waiting for another workgroup end once that workgroup has faulted.
//!
//! A loop can only wait by reading what the shader itself writes, so other loops pay nothing.
//!
//! - Needs: `Phase::Raised` or `Phase::Lanes`.
//! - Leaves: a `CancellationPoint` at the start of each such loop. Summaries don't count it.
//! - Order: last, since a loop that starts with that statement could no longer become a `while`.

use crate::ir::{Access, Expr, Function, Id, Module, Op, Stmt, StmtKind, Type};
use crate::ir::{rewrite_bodies, walk_exprs};
use std::collections::HashSet;

/// Memory that workgroups share. Variables at one binding are the same memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Binding(Option<(u32, u32)>),
    /// Whatever an address, or an image that is a parameter, leads to.
    Any,
}

/// `functions` has callees first.
pub fn run(module: &mut Module, functions: &[Id<Function>]) {
    let mut written = HashSet::new();
    for &id in functions {
        walk_exprs(&module.functions[id].body, &mut |expr| {
            written.extend(shared_access(expr, module).filter(|(_, how)| how.writes()).map(|(memory, _)| memory));
        });
    }
    let is_written = |memory| match memory {
        Shared::Any => !written.is_empty(),
        _ => written.contains(&memory) || written.contains(&Shared::Any),
    };
    let mut spinning_functions = HashSet::new();
    for &id in functions {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let may_spin = |body: &[Stmt]| {
            let mut found = false;
            walk_exprs(body, &mut |expr| {
                found |= matches!(expr.op, Op::Call(callee, _) if spinning_functions.contains(&callee))
                    || shared_access(expr, module).is_some_and(|(memory, how)| how.reads() && is_written(memory));
            });
            found
        };
        rewrite_bodies(&mut body, &mut |body| {
            for stmt in body {
                if matches!(stmt.kind, StmtKind::Loop { .. })
                    && may_spin(std::slice::from_ref(stmt))
                    && let StmtKind::Loop { body, .. } = &mut stmt.kind
                {
                    // It gets the line of the first statement, so that it adds no stop to a debugger's steps.
                    let at = body.first().map_or(stmt.at, |first| first.at);
                    body.insert(0, StmtKind::Eval(Expr::new(Op::CancellationPoint, vec![], Type::Void)).at(at));
                }
            }
        });
        let spins = may_spin(&body);
        spinning_functions.extend(spins.then_some(id));
        module.functions[id].body = body;
    }
}

fn shared_access(expr: &Expr, module: &Module) -> Option<(Shared, Access)> {
    let (how, variable) = module.access(&expr.op)?;
    match variable.map(|id| &module.globals[id]) {
        Some(global) => global.space.is_bound().then_some((Shared::Binding(global.binding), how)),
        None => Some((Shared::Any, how)),
    }
}
