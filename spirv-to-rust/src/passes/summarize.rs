//! Finds what each function does, and leaves out the callers of those that are left out.

use crate::ir::{GroupOp, Module, Op, StageOp, StmtKind, Summary, walk_exprs, walk_stmts};

pub fn run(module: &mut Module) {
    for id in module.callees_first.clone() {
        let body = &module.functions[id].body;
        let mut summary = Summary::default();
        let mut left_out = None;
        walk_stmts(body, &mut |stmt| {
            summary.has_effect |= matches!(&stmt.kind, StmtKind::Assign(place, _) if place.root().as_local().is_none());
        });
        walk_exprs(body, &mut |expr| {
            summary.has_effect |= module.has_effect(&expr.op);
            summary.reads_state |= module.reads_state(&expr.op);
            match &expr.op {
                Op::Global(global) => drop(summary.globals.insert(*global)),
                Op::Memory { path, .. } => summary.globals.extend(module.paths[*path].variable),
                Op::Stage(op, _) => {
                    summary.is_method = true;
                    summary.terminates |= matches!(op, StageOp::Discard | StageOp::Kill | StageOp::EmitMeshTasks);
                }
                Op::Group(group) if group.name != GroupOp::PROGRESS => {
                    summary.waits = true;
                    summary.waits_in_subgroup |= group.name != GroupOp::BARRIER;
                }
                Op::Call(id) => {
                    let callee = &module.functions[*id];
                    left_out = left_out.take().or_else(|| callee.left_out.clone());
                    summary.callees.insert(*id);
                    summary.is_method |= callee.summary.is_method;
                    summary.waits |= callee.summary.waits;
                    summary.waits_in_subgroup |= callee.summary.waits_in_subgroup;
                    summary.terminates |= callee.summary.terminates;
                }
                _ => {}
            }
        });
        summary.is_method |= !summary.globals.is_empty();
        let function = &mut module.functions[id];
        match left_out {
            Some(reason) => function.leave_out(reason),
            None => function.summary = summary,
        }
    }
}
