//! Decides what is particular to the C target.
//!
//! - Needs: `Phase::Raised`, since a `for` is made from a loop with a condition.
//! - Leaves: the module as it was, and a [`CPlan`] beside it.
//! - Order: last, and only when C is asked for.

mod for_loops;
mod storage;

use crate::ir::{CFrame, CPlan, Check, Expr, Interface, Module, Op, walk_exprs};

pub fn plan(module: &Module) -> CPlan {
    let frames = module.functions.values().zip(storage::stack_bytes(module)).map(|(function, stack_bytes)| CFrame {
        stack_bytes,
        static_locals: storage::static_locals(function, module),
        for_loops: for_loops::find(&function.body),
    });
    CPlan {
        needs_library: needs_library(module),
        constants: flat_constants(module),
        frames: frames.collect(),
        static_invocations: module.interfaces.iter().map(|it| storage::has_static_invocation(it, module)).collect(),
    }
}

/// The library has images, the scheduler of group operations, and the record of unset workgroup memory.
fn needs_library(module: &Module) -> bool {
    let can_run = |interface: &&Interface| {
        interface.entry.as_ref().is_some_and(|entry| module.functions[entry.function].left_out.is_none())
    };
    let mut is_needed = module.checks.contains(&Check::Uninitialized)
        && module.interfaces.iter().filter(can_run).any(|interface| interface.workgroup.bytes > 0);
    for function in module.functions.values() {
        walk_exprs(&function.body, &mut |expr| is_needed |= is_in_library(&expr.op));
    }
    is_needed
}

#[deny(clippy::wildcard_enum_match_arm)]
fn is_in_library(op: &Op) -> bool {
    match op {
        Op::Group(_) | Op::Image(_) => true,
        Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::LoopLimit(_) => false,
        Op::Part(_) | Op::Index { .. } | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend => false,
        Op::Negate | Op::Not | Op::Binary(_) | Op::Select | Op::Conditional | Op::Convert | Op::Bitcast => false,
        Op::Builtin(_) | Op::Call(_) | Op::Combine | Op::ImageOf | Op::CancellationPoint | Op::Lanes(_) => false,
        Op::Memory { .. } | Op::Workgroup | Op::Device | Op::MemoryBarrier | Op::Stage(..) => false,
        Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } | Op::Cover(_) => false,
    }
}

fn flat_constants(module: &Module) -> Vec<Expr> {
    let mut values: Vec<Expr> = Vec::new();
    for constant in module.constants.values() {
        let mut value = constant.value.clone();
        value.rewrite(&mut |part| {
            if let Op::Constant(earlier) = part.op {
                *part = values[earlier.index()].clone();
            }
        });
        values.push(value);
    }
    values
}
