//! Finds what the runtime's checks must know of the buffers and images that a shader uses.
//!
//! - Needs: interfaces, and summaries.
//! - Leaves: `Interface::resources`, and `SiteFacts::is_in_buffer` on each index into a uniform buffer.
//! - Order: after `interfaces`.

use crate::ir::{
    Access, Check, Expr, Global, Id, MemoryOp, Module, Op, Resources, Space, Type, rewrite_exprs, walk_exprs,
};
use std::collections::{BTreeSet, HashMap};

pub fn run(module: &mut Module) {
    for index in 0..module.interfaces.len() {
        module.interfaces[index].resources = resources(index, module);
    }
    let Module { functions, globals, .. } = module;
    for function in functions.values_mut() {
        rewrite_exprs(&mut function.body, &mut |expr| {
            let Op::Global(root) = expr.root().op else { return };
            if let (Op::Index { at, .. }, Space::Uniform { arrayed }) = (&mut expr.op, globals[root].space) {
                // The first index of an array of blocks picks a descriptor.
                at.facts.is_in_buffer = !arrayed || expr.args[0].op != Op::Global(root);
            }
        });
    }
}

fn resources(interface: usize, module: &Module) -> Resources {
    let interface = &module.interfaces[interface];
    let (mut resources, mut used) = (Resources::default(), BTreeSet::new());
    let is_image = |&id: &Id<Global>| module.globals[id].image.is_some() && module.globals[id].writable;
    for id in module.reachable(interface.entry.as_ref().map(|entry| entry.function)) {
        used.extend(&module.functions[id].summary.globals);
        walk_exprs(&module.functions[id].body, &mut |expr| match written(expr, module) {
            Some(Some(variable)) => {
                resources.written.extend(module.globals[variable].space.is_bound().then_some(variable))
            }
            // An image that is a parameter may be any.
            Some(None) if matches!(expr.op, Op::Image(_)) => {
                resources.written.extend(interface.globals.iter().map(|global| global.0).filter(is_image));
            }
            Some(None) => resources.writes_by_address = true,
            None => {}
        });
    }
    let mut first_at = HashMap::new();
    for id in used.into_iter().filter(|_| module.checks.contains(&Check::BindingConflict)) {
        let global: &Global = &module.globals[id];
        if let (Type::Buffer(_), Some(binding)) = (module.types.unarrayed(global.ty), global.binding) {
            let first = *first_at.entry(binding).or_insert(id);
            resources.sharing_a_binding.extend((first != id).then_some([first, id]));
        }
    }
    resources
}

/// The variable that the operation may write, or take a pointer for writing to. The inner `None` is an unknown one.
fn written(expr: &Expr, module: &Module) -> Option<Option<Id<Global>>> {
    match expr.op {
        Op::Memory { op: MemoryOp::Address { read_only: false }, path, .. } => module.paths[path].variable.map(Some),
        _ => module.access(&expr.op).filter(|(how, _)| Access::writes(*how)).map(|(_, variable)| variable),
    }
}
