//! Decides what is particular to the C target.
//!
//! - Needs: `Phase::Raised`, since a `for` is made from a loop with a condition.
//! - Leaves: the module as it was, and a [`CPlan`] beside it.
//! - Order: last, and only when C is asked for.

mod for_loops;
mod storage;

use crate::ir::{CFrame, CPlan, Check, Expr, Id, Interface, Layout, Module, Op, RayKind, Scalar, Struct, walk_exprs};
use std::sync::Arc;

pub fn plan(module: &Module) -> CPlan {
    let frames = module.functions.values().zip(storage::stack_bytes(module)).map(|(function, stack_bytes)| CFrame {
        stack_bytes,
        static_locals: storage::static_locals(function, module),
        for_loops: for_loops::find(&function.body),
    });
    let scalars = module.paths.values().filter_map(|path| path.ty.scalar());
    CPlan {
        needs_library: needs_library(module),
        buffer_granule: watches(Check::BufferRace, module).then(|| scalars.map(Scalar::bytes).fold(4, u32::min)),
        watches_images: watches(Check::ImageRace, module),
        constants: flat_constants(module),
        stored_structs: stored_structs(module),
        frames: frames.collect(),
        static_invocations: module.interfaces.iter().map(|it| storage::has_static_invocation(it, module)).collect(),
    }
}

/// The checks on workgroup memory, buffers and images alike.
const ON_ALL_MEMORY: [Check; 3] = [Check::AtomicRace, Check::AtomicOrder, Check::MemorySemantics];

/// Whether the accesses that this race check is for must be recorded.
fn watches(race: Check, module: &Module) -> bool {
    module.checks.iter().any(|check| *check == race || ON_ALL_MEMORY.contains(check))
}

/// The library has images, ray queries, the scheduler of group operations, the record of unset workgroup memory, and the
/// memory model.
fn needs_library(module: &Module) -> bool {
    let can_run = |interface: &&Interface| {
        interface.entry.as_ref().is_some_and(|entry| module.functions[entry.function].left_out.is_none())
    };
    let mut is_needed = module.checks.contains(&Check::Uninitialized)
        && module.interfaces.iter().filter(can_run).any(|interface| interface.workgroup.bytes > 0);
    is_needed |= module.checks.iter().any(|check| ON_ALL_MEMORY.contains(check));
    for function in module.functions.values() {
        walk_exprs(&function.body, &mut |expr| {
            is_needed |= is_in_library(&expr.op) || expr.cooperative_whole().is_some()
        });
    }
    is_needed
}

#[deny(clippy::wildcard_enum_match_arm)]
fn is_in_library(op: &Op) -> bool {
    match op {
        Op::Group(_) | Op::Image(_) => true,
        Op::Ray(op) => !matches!(op.kind(), RayKind::CallsShaders | RayKind::AsksPipeline),
        Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::LoopLimit(_) => false,
        Op::Part(_) | Op::Index { .. } | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend => false,
        Op::Negate | Op::Not | Op::Binary(_) | Op::Select | Op::Conditional | Op::Convert | Op::Bitcast => false,
        Op::Builtin(_) | Op::Call(..) | Op::Combine | Op::ImageOf | Op::CancellationPoint | Op::Lanes(_) => false,
        Op::Memory { .. } | Op::Workgroup | Op::Device | Op::MemoryBarrier(_) | Op::Stage(..) => false,
        Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } | Op::Cover(_) | Op::Checked(_) => false,
        Op::Trace(..) => false,
    }
}

fn stored_structs(module: &Module) -> Vec<(Id<Struct>, Arc<Layout>, u32)> {
    let all = module.struct_layouts.iter().flat_map(|(&id, layouts)| layouts.iter().map(move |it| (id, it)));
    let elements =
        all.filter(|(_, it)| it.is_in_buffer).filter_map(|(id, it)| Some((id, it.layout.clone(), it.stride?)));
    elements.filter(|(_, layout, stride)| layout.fits_in_c(*stride)).collect()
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
