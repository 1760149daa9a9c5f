//! Spells out what follows a discard, so that no target has to unwind or to know of helpers.
//!
//! - Needs: summaries, and each call and each write to memory in a statement of its own.
//! - Leaves: a return after each call that may have ended the invocation, and a test around each
//!   write that a helper invocation could reach. Summaries are out of date.
//! - Order: after `kill`, which decides what terminates, and before `nest` merges statements.

use crate::ir::{
    Expr, Location, Module, Op, Stage, StageEffect, StageOp, Stmt, StmtKind, Type, expand_stmts, walk_exprs,
};

pub fn run(module: &mut Module) {
    let may_run_as_helper = with_helper_invocations(module);
    for id in module.functions.ids() {
        let (may_be_helper, result) = (may_run_as_helper[id.index()], module.functions[id].result);
        let mut body = std::mem::take(&mut module.functions[id].body);
        expand_stmts(&mut body, &mut |stmt, out| {
            let at = stmt.at;
            let writes = |op: &Op| module.access(op).is_some_and(|(access, _)| access.writes());
            let terminates = contains(
                &stmt,
                &|op| matches!(op, Op::Call(callee, _) if module.functions[*callee].summary.terminates),
            );
            if may_be_helper && contains(&stmt, &writes) {
                out.push(StmtKind::when(query(StageOp::IsHelper, at).not(), vec![stmt]).at(at));
            } else {
                out.push(stmt);
            }
            if terminates {
                let leave = StmtKind::Return((result != Type::Void).then(|| Expr::zero(result))).at(at);
                out.push(StmtKind::when(query(StageOp::IsTerminated, at), vec![leave]).at(at));
            }
        });
        module.functions[id].body = body;
    }
}

pub fn query(op: StageOp, at: Location) -> Expr {
    Expr::new(Op::Stage(op, at), vec![], Type::BOOL)
}

fn contains(stmt: &Stmt, test: &dyn Fn(&Op) -> bool) -> bool {
    stmt.exprs().iter().any(|expr| expr.any(&|part| test(&part.op)))
}

/// For each function, whether a helper invocation may run it: one that demotes itself, or any in a quad.
fn with_helper_invocations(module: &Module) -> Vec<bool> {
    let mut may_run_as_helper = vec![false; module.functions.len()];
    for &id in &module.callees_first {
        walk_exprs(&module.functions[id].body, &mut |expr| match expr.op {
            Op::Stage(op, _) if op.properties().effect == StageEffect::Demotes => may_run_as_helper[id.index()] = true,
            Op::Call(callee, _) => may_run_as_helper[id.index()] |= may_run_as_helper[callee.index()],
            _ => {}
        });
    }
    for entry in module.interfaces.iter().filter_map(|interface| interface.entry.as_ref()) {
        may_run_as_helper[entry.function.index()] |=
            entry.stage == Stage::Fragment && module.functions[entry.function].summary.waits;
    }
    for &id in module.callees_first.iter().rev() {
        for callee in &module.functions[id].summary.callees {
            may_run_as_helper[callee.index()] |= may_run_as_helper[id.index()];
        }
    }
    may_run_as_helper
}
