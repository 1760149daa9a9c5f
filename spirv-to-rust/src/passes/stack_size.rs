//! Estimates the stack that generated Rust needs in a debug build.
//!
//! - Needs: summaries.
//! - Leaves: `Interface::stack_bytes` and `Module::test_stack_bytes`.
//! - Order: after the simplifications, since it counts the expressions that are left.

use crate::ir::{Expr, Module, Op, Space, Type, walk_stmts};

pub fn run(module: &mut Module) {
    let stacks = stack_bytes(module);
    for interface in &mut module.interfaces {
        interface.stack_bytes = interface.entry.as_ref().map_or(0, |entry| stacks[entry.function.index()]);
    }
    module.test_stack_bytes = test_stack_bytes(module, &stacks);
}

/// The runtime gives an entry point a stack of its own. But a test keeps the module's structs on its
/// thread's stack, and calls helpers there.
fn test_stack_bytes(module: &Module, stacks: &[u64]) -> Option<u64> {
    /// What Rust gives a thread.
    const USUAL: u64 = 2 << 20;
    const MOST: u64 = 1 << 30;
    /// In a debug build, each temporary and each move is a copy with room of its own.
    const COPIES: u64 = 16;
    let size = |ty| module.types.unboxed_bytes(ty);
    let structs = module.types.structs.ids().map(|id| size(Type::Struct(id)));
    let fields = module.globals.values().filter(|global| !matches!(global.space, Space::Workgroup { .. }));
    let values = structs.chain([fields.map(|global| size(global.ty)).sum()]).max().unwrap_or(0);
    let helpers = module.functions.ids().filter(|&id| !module.is_entry_point(id)).map(|id| stacks[id.index()]);
    let needed = helpers.max().unwrap_or(0).saturating_add(COPIES * values);
    (needed > USUAL).then(|| needed.saturating_add(USUAL).min(MOST))
}

/// For each function, a generous guess at its stack and its callees'. In a debug build each value
/// has a slot of its own, and so has each local of the arithmetic that is inlined.
fn stack_bytes(module: &Module) -> Vec<u64> {
    /// The bytes that an operation's inlined code may need for its own variables.
    const PER_OPERATION: u64 = 192;
    /// How often a value may be copied on its way to its use.
    const COPIES: u64 = 4;
    fn slots(expr: &Expr, module: &Module) -> u64 {
        let is_step = matches!(expr.op, Op::Part(_) | Op::Index { .. }) && expr.is_place();
        let is_on_heap = module.types.is_boxed(expr.ty) || matches!(expr.ty, Type::Cooperative(_));
        let own = if is_on_heap { 0 } else { module.types.bytes(expr.ty) };
        expr.args
            .iter()
            .skip(is_step.into())
            .map(|arg| slots(arg, module))
            .fold(PER_OPERATION + COPIES * own, u64::saturating_add)
    }
    let mut stacks = vec![0u64; module.functions.len()];
    for &id in &module.callees_first {
        let function = &module.functions[id];
        let mut bytes = function.summary.callees.iter().map(|callee| stacks[callee.index()]).max().unwrap_or(0);
        walk_stmts(&function.body, &mut |stmt| {
            bytes = stmt.exprs().into_iter().map(|expr| slots(expr, module)).fold(bytes, u64::saturating_add);
        });
        stacks[id.index()] = bytes;
    }
    // The invocation itself is on the stack too.
    let own = module.globals.values().filter(|global| global.space.is_per_invocation());
    let state: u64 = own
        .filter(|global| !module.types.is_boxed(global.ty))
        .map(|global| COPIES * module.types.bytes(global.ty))
        .sum();
    stacks.into_iter().map(|bytes| bytes.saturating_add(state)).collect()
}
