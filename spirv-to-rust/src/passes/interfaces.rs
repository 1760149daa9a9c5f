//! Decides which functions and globals belong to each entry point, and what its runs need.
//!
//! - Needs: summaries.
//! - Leaves: each `Interface` filled in, but for its stack size and the names of its globals.
//! - Order: after the passes that add functions, and before `names`, which names each interface's fields.

use crate::ir::{
    Function, Global, GroupKind, Id, Layout, Module, Op, Path, Scalar, Space, Type, WorkgroupMemory, walk_exprs,
};
use std::collections::BTreeSet;

pub fn run(module: &mut Module) {
    let members = members(module);
    for (index, (functions, globals)) in members.into_iter().enumerate() {
        let entry = module.interfaces[index].entry.as_ref().map(|entry| entry.function);
        let (mut subgroup_barriers, mut has_quads) = (false, false);
        for id in module.reachable(entry) {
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
        interface.workgroup = workgroup;
    }
}

type Members = (BTreeSet<Id<Function>>, BTreeSet<Id<Global>>);

fn members(module: &Module) -> Vec<Members> {
    if module.interfaces.len() == 1 {
        return vec![(module.functions.ids().collect(), module.globals.ids().collect())];
    }
    let from = |root: Option<Id<Function>>| -> Members {
        let functions = module.reachable(root);
        let globals = functions.iter().flat_map(|&id| &module.functions[id].summary.globals).copied().collect();
        (functions, globals)
    };
    let mut all: Vec<Members> =
        module.interfaces.iter().map(|interface| from(interface.entry.as_ref().map(|entry| entry.function))).collect();
    for (interface, (_, globals)) in module.interfaces.iter().zip(&mut all) {
        globals.extend(&interface.declared);
    }
    // A method that no entry point calls joins each interface that has all its globals, or else the first.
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
    // An untyped pointer or a cooperative matrix may access smaller scalars than a variable declares. A path from
    // an address may lead here too, if another takes one.
    let is_here = |path: &Path| {
        path.variable.is_some_and(|id| globals.contains(&id) && module.globals[id].space.workgroup_offset().is_some())
    };
    let has_address = module.paths.values().any(|path| is_here(path) && path.ty == Type::Void);
    let paths = module.paths.values().filter(|path| is_here(path) || has_address && path.variable.is_none());
    memory.granule = paths.filter_map(|path| path.ty.scalar()).map(Scalar::bytes).fold(memory.granule, u32::min);
    memory.shared_output = (!outputs.is_empty()).then_some(Layout::Struct(outputs));
    memory
}
