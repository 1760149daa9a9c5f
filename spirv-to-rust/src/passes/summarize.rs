//! Finds what each function does, and leaves out the callers of those that are left out.
//!
//! - Needs: `Module::callees_first` with every function in it.
//! - Leaves: each `Summary` up to date.
//! - Order: after each pass that adds an effect, a call or a use of the invocation, before the next
//!   pass that asks for it. Simplifications only remove those, so a summary still covers their result.

use crate::ir::{Effects, Function, GroupScope, Module, Op, StageEffect, StmtKind, Summary, walk_exprs, walk_stmts};

pub fn run(module: &mut Module) {
    for id in module.callees_first.clone() {
        let summary = summary_of(&module.functions[id], module);
        let mut left_out = None;
        walk_exprs(&module.functions[id].body, &mut |expr| {
            if let (Op::Call(callee, _), None) = (&expr.op, &left_out) {
                left_out = module.functions[*callee].left_out.clone();
            }
        });
        let function = &mut module.functions[id];
        match left_out {
            Some(reason) => function.leave_out(reason),
            None => function.summary = summary,
        }
    }
}

/// The summaries of its callees must be up to date.
fn summary_of(function: &Function, module: &Module) -> Summary {
    let mut summary = Summary::default();
    walk_stmts(&function.body, &mut |stmt| {
        if matches!(&stmt.kind, StmtKind::Assign(place, _) if place.root().as_local().is_none()) {
            summary.effects = summary.effects | Effects::WRITES;
        }
    });
    walk_exprs(&function.body, &mut |expr| add(&expr.op, &mut summary, module));
    summary.is_method |= !summary.globals.is_empty();
    summary
}

#[deny(clippy::wildcard_enum_match_arm)]
fn add(op: &Op, summary: &mut Summary, module: &Module) {
    summary.effects = summary.effects | module.effects(op);
    match op {
        Op::Global(global) => drop(summary.globals.insert(*global)),
        Op::Memory { path, .. } => summary.globals.extend(module.paths[*path].variable),
        Op::Ray(op) => summary.globals.extend(op.data),
        Op::Stage(op, _) => {
            summary.is_method = true;
            summary.terminates |= op.properties().effect == StageEffect::Terminates;
        }
        Op::Group(group) if group.kind.properties().scope == GroupScope::Invocation => {}
        Op::Group(group) => {
            summary.waits = true;
            summary.tracks_iterations |= group.kind.tracks_iterations();
        }
        Op::Call(id, _) => {
            let callee = &module.functions[*id].summary;
            summary.callees.insert(*id);
            summary.is_method |= callee.is_method;
            summary.waits |= callee.waits;
            summary.tracks_iterations |= callee.tracks_iterations;
            summary.terminates |= callee.terminates;
        }
        // These need nothing of the invocation but their operands.
        Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::LoopLimit(_) => {}
        Op::Part(_) | Op::Index { .. } | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend => {}
        Op::Negate | Op::Not | Op::Binary(_) | Op::Select | Op::Conditional | Op::Convert | Op::Bitcast => {}
        Op::Builtin(_)
        | Op::Workgroup
        | Op::Device
        | Op::MemoryBarrier(_)
        | Op::Image(_)
        | Op::Combine
        | Op::ImageOf => {}
        Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } | Op::Cover(_) | Op::Checked(_) => {}
        Op::Trace(..) => {}
        Op::CancellationPoint | Op::Lanes(_) => {}
    }
}
