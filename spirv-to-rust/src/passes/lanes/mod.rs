//! Turns compute and fragment shaders into code for gangs (see `ir::lanes`).
//!
//! `reshape` brings each function into a form with fewer cases. `uniformity` finds what differs
//! between lanes, with the help of `liveness`. Then `masks` rewrites the control flow and `widen`
//! and `one_by_one` the expressions.

mod cost;
mod inlining;
mod liveness;
mod masks;
mod one_by_one;
mod reshape;
mod uniformity;
mod widen;

use super::cancellation;
use super::interfaces::reachable;
use crate::ir::{EntryPoint, Gang, Lanes, Module, Stage};
use std::collections::HashMap;
use uniformity::Uniformity;

/// `scalar` has been through `prepare`, but not through `polish`.
pub fn run(scalar: &Module) -> Lanes {
    let mut module = scalar.clone();
    let has_lanes = |entry: &&EntryPoint| {
        matches!(entry.stage, Stage::Compute | Stage::Fragment) && scalar.functions[entry.function].left_out.is_none()
    };
    let entries = scalar.interfaces.iter().map(|interface| interface.entry.as_ref().filter(has_lanes));
    let gangs = entries.map(|entry| entry.map(|entry| gang(entry, scalar, &mut module))).collect();
    Lanes { module, gangs }
}

/// Adds the functions for one entry point to `module`.
fn gang(entry: &EntryPoint, scalar: &Module, module: &mut Module) -> Gang {
    let reached = reachable(Some(entry.function), scalar);
    let order = scalar.callees_first.iter().filter(|id| reached.contains(id));
    let sources: Vec<_> = order.map(|&id| (id, reshape::run(&scalar.functions[id], scalar))).collect();
    let uniformity = Uniformity::find(entry, &sources, scalar);

    let (mut twins, mut functions) = (HashMap::new(), Vec::new());
    for (id, source) in sources.iter().filter(|(id, _)| uniformity.runs_in_lanes(*id)) {
        let mut function = masks::run(source, uniformity.of(*id), &twins);
        // Group operations are methods of the gang's state.
        function.summary.is_method |= function.summary.waits || *id == entry.function;
        functions.push(module.functions.add(function));
        twins.extend(functions.last().map(|twin| (*id, *twin)));
    }
    inlining::run(&functions, module);
    let scalar_functions = sources.iter().map(|(id, _)| *id);
    cancellation::run(module, &scalar_functions.chain(functions.iter().copied()).collect::<Vec<_>>());

    let used = sources.iter().flat_map(|(_, source)| &source.summary.globals).copied();
    let own = used.filter(|&id| scalar.globals[id].space.is_per_invocation());
    Gang { functions, globals: own.map(|id| (id, uniformity.global_varies(id))).collect() }
}
