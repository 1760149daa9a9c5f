//! Decides what lies on the stack in C, and estimates how much that is.

use crate::ir::{Function, Id, Interface, Local, Module, Op, walk_exprs};
use std::collections::HashSet;

/// Larger locals would endanger the caller's stack.
const LARGEST_ON_STACK: u64 = 64 * 1024;

/// Nothing recurses, so a thread needs only one copy of a local. But a function that waits is under
/// way in several invocations at once, and keeps all of its locals on their stacks.
fn is_static(bytes: u64, function: &Function) -> bool {
    bytes > LARGEST_ON_STACK && !function.summary.waits
}

pub fn static_locals(function: &Function, module: &Module) -> HashSet<Id<Local>> {
    function.locals.ids().filter(|&id| is_static(module.types.bytes(function.locals[id].ty), function)).collect()
}

/// An invocation may be twice as large as a local, since there is only one on the stack.
pub fn has_static_invocation(interface: &Interface, module: &Module) -> bool {
    let own = interface.globals.iter().map(|&(id, _)| &module.globals[id]).filter(|global| !global.space.is_bound());
    let bytes: u64 = own.map(|global| module.types.bytes(global.ty)).sum();
    interface.entry.as_ref().is_some_and(|entry| is_static(bytes.div_ceil(2), &module.functions[entry.function]))
}

/// `CFrame::stack_bytes` for each function.
pub fn stack_bytes(module: &Module) -> Vec<u64> {
    const PER_VALUE: u64 = 64;
    let types = &module.types;
    let mut estimates = vec![0; module.functions.len()];
    for &id in &module.callees_first {
        let function = &module.functions[id];
        let sizes = function.locals.values().map(|local| types.bytes(local.ty));
        let on_stack = sizes.filter(|&bytes| !is_static(bytes, function));
        let mut bytes = on_stack.fold(0_u64, |sum, bytes| sum.saturating_add(bytes + PER_VALUE));
        walk_exprs(&function.body, &mut |expr| {
            // An inlined helper brings variables of its own, and an argument is copied.
            let copies = if matches!(expr.op, Op::Call(..)) { &expr.args[..] } else { &[] };
            let own = if expr.is_place() { 0 } else { 4 * types.bytes(expr.ty) + 8 * PER_VALUE };
            bytes = bytes.saturating_add(own + copies.iter().map(|arg| 2 * types.bytes(arg.ty)).sum::<u64>());
        });
        let deepest = function.summary.callees.iter().map(|callee| estimates[callee.index()]).max();
        estimates[id.index()] = bytes.saturating_add(deepest.unwrap_or(0));
    }
    estimates
}
