//! Decides what belongs to each entry point, and what its runs need.

use crate::ir::{
    Expr, Function, Global, GroupKind, Id, Layout, Module, Op, Space, Type, WorkgroupMemory, walk_exprs, walk_stmts,
};
use std::collections::BTreeSet;

pub fn run(module: &mut Module) {
    let members = members(module);
    let stacks = stack_bytes(module);
    for (index, (functions, globals)) in members.into_iter().enumerate() {
        let entry = module.interfaces[index].entry.as_ref().map(|entry| entry.function);
        let (mut subgroup_barriers, mut has_quads) = (false, false);
        for id in reachable(entry, module) {
            walk_exprs(&module.functions[id].body, &mut |expr| {
                subgroup_barriers |= matches!(&expr.op, Op::Group(group) if group.kind == GroupKind::SubgroupBarrier);
                has_quads |= matches!(&expr.op, Op::Group(group) if group.kind.is_on_quad());
            });
        }
        let workgroup = workgroup_memory(&globals, module);
        let is_method = |&id: &Id<Function>| module.functions[id].summary.is_method || Some(id) == entry;
        let methods = functions.into_iter().filter(is_method).collect();
        let interface = &mut module.interfaces[index];
        interface.methods = methods;
        interface.globals = globals.into_iter().map(|global| (global, String::new())).collect();
        interface.subgroup_barriers = subgroup_barriers;
        interface.has_quads = has_quads;
        interface.stack_bytes = entry.map_or(0, |entry| stacks[entry.index()]);
        interface.workgroup = workgroup;
    }
    module.test_stack_bytes = test_stack_bytes(module, &stacks);
}

/// Entry points get stacks of their own, but a test holds the module's structs and calls its helpers on its thread's.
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

type Members = (BTreeSet<Id<Function>>, BTreeSet<Id<Global>>);

fn members(module: &Module) -> Vec<Members> {
    if module.interfaces.len() == 1 {
        return vec![(module.functions.ids().collect(), module.globals.ids().collect())];
    }
    let from = |root: Option<Id<Function>>| -> Members {
        let functions = reachable(root, module);
        let globals = functions.iter().flat_map(|&id| &module.functions[id].summary.globals).copied().collect();
        (functions, globals)
    };
    let mut all: Vec<Members> =
        module.interfaces.iter().map(|interface| from(interface.entry.as_ref().map(|entry| entry.function))).collect();
    for (interface, (_, globals)) in module.interfaces.iter().zip(&mut all) {
        globals.extend(&interface.declared);
    }
    // A method that no entry point calls joins those that have all its globals, or else the first.
    for &id in module.callees_first.iter().rev() {
        if module.functions[id].summary.is_method && all.iter().all(|(functions, _)| !functions.contains(&id)) {
            let (functions, globals) = from(Some(id));
            let hosts: Vec<usize> = (0..all.len()).filter(|&index| globals.is_subset(&all[index].1)).collect();
            for index in if hosts.is_empty() { vec![0] } else { hosts } {
                all[index].0.extend(&functions);
                all[index].1.extend(&globals);
            }
        }
    }
    all
}

/// A function, and all that it calls at any depth.
pub fn reachable(root: Option<Id<Function>>, module: &Module) -> BTreeSet<Id<Function>> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(root));
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(&module.functions[id].summary.callees);
        }
    }
    found
}

fn workgroup_memory(globals: &BTreeSet<Id<Global>>, module: &Module) -> WorkgroupMemory {
    let mut memory = WorkgroupMemory { granule: 4, ..WorkgroupMemory::default() };
    let mut outputs = Vec::new();
    for global in globals.iter().map(|&id| &module.globals[id]) {
        let (Some(offset), Some(layout)) = (global.space.workgroup_offset(), &global.layout) else { continue };
        let size = layout.size() as u32;
        memory.bytes = memory.bytes.max((offset + size).next_multiple_of(8));
        memory.granule = memory.granule.min(layout.granule());
        memory.initialized.extend(global.initial.as_ref().map(|_| (offset, size)));
        if let Space::SharedOutput { .. } = global.space {
            outputs.push((offset, layout.clone()));
        }
    }
    memory.shared_output = (!outputs.is_empty()).then_some(Layout::Struct(outputs));
    memory
}

/// For each function, a generous guess at its stack and its callees'. In a debug build each value
/// has a slot of its own, and so has each local of the arithmetic that is inlined.
fn stack_bytes(module: &Module) -> Vec<u64> {
    fn slots(expr: &Expr, module: &Module) -> u64 {
        let is_step = matches!(expr.op, Op::Part(_) | Op::Index { .. }) && expr.is_place();
        let own = if module.types.is_boxed(expr.ty) { 0 } else { module.types.bytes(expr.ty) };
        expr.args.iter().skip(is_step.into()).map(|arg| slots(arg, module)).fold(192 + 4 * own, u64::saturating_add)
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
    let state: u64 =
        own.filter(|global| !module.types.is_boxed(global.ty)).map(|global| 4 * module.types.bytes(global.ty)).sum();
    stacks.into_iter().map(|bytes| bytes.saturating_add(state)).collect()
}
