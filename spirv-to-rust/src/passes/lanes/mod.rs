//! Turns compute and fragment shaders into code for gangs (see `ir::lanes`).
//!
//! `normalize` brings each function into a form with fewer cases. `uniformity` finds what differs
//! between lanes, with the help of `liveness`. Then `masks` rewrites the control flow, and `widen`
//! and `scalarize` the expressions. `components` narrows image reads, and `inlining` follows, when the cost of each operation is known.
//!
//! - Needs: `Phase::Prepared`.
//! - Leaves: the module as it was, and a copy in `Phase::Lanes`.
//! - Order: before the module is raised. A mask stands in for an `if`, but not for an operand that is skipped.

mod components;
mod cost;
mod counters;
mod inlining;
mod liveness;
mod masks;
mod normalize;
mod scalarize;
mod uniformity;
mod widen;

use super::cancellation;
use super::manager::{checkpoint, function_checkpoint, on_module};
use crate::ir::{EntryPoint, Gang, Lanes, Module, Phase, Stage, walk_exprs};
use crate::text::code_span;
use std::collections::HashMap;
use uniformity::Uniformity;

/// How many lanes there are without AVX-512, which has twice as many.
const NARROW_GANG: u32 = 16;

pub fn run(scalar: &Module) -> Lanes {
    let mut module = Module { phase: Phase::Lanes, ..scalar.clone() };
    let has_lanes = |entry: &&EntryPoint| {
        matches!(entry.stage, Stage::Compute | Stage::Fragment)
            && scalar.functions[entry.function].left_out.is_none()
            && obstacle(entry, scalar).is_none()
    };
    let entries = scalar.interfaces.iter().map(|interface| interface.entry.as_ref().filter(has_lanes));
    let gangs = entries.map(|entry| entry.map(|entry| gang(entry, scalar, &mut module))).collect();
    Lanes { module, gangs }
}

/// A sentence for each entry point that a user would expect to have lanes, and that has none.
pub fn notes(module: &Module) -> Vec<String> {
    let entries = module.interfaces.iter().flat_map(|interface| &interface.entry);
    let note = |entry: &EntryPoint| {
        let (name, obstacle) = (code_span(&entry.source_name), obstacle(entry, module)?);
        Some(format!("{name} has {obstacle}, so it runs in scalar code despite `lanes`."))
    };
    entries.filter(|entry| matches!(entry.stage, Stage::Compute | Stage::Fragment)).filter_map(note).collect()
}

/// What keeps an entry point in scalar code, which multiplies matrices with SIMD anyway.
fn obstacle(entry: &EntryPoint, module: &Module) -> Option<&'static str> {
    let mut found = None;
    for id in module.reachable(Some(entry.function)) {
        walk_exprs(&module.functions[id].body, &mut |expr| {
            if module.types.has_cooperative(expr.ty) {
                found = Some("cooperative matrices");
            } else if module.types.has_rays(expr.ty) {
                found = Some("ray queries");
            }
        });
    }
    found
}

/// Adds the functions for one entry point to `module`.
fn gang(entry: &EntryPoint, scalar: &Module, module: &mut Module) -> Gang {
    let reached = scalar.reachable(Some(entry.function));
    let order = scalar.callees_first.iter().filter(|id| reached.contains(id));
    let sources: Vec<_> = order.map(|&id| (id, normalize::run(&scalar.functions[id], scalar))).collect();
    sources.iter().for_each(|(_, source)| function_checkpoint(source, scalar, "normalize"));
    let uniformity = Uniformity::find(entry, &sources, scalar);

    let (mut widened, mut functions) = (HashMap::new(), Vec::new());
    for (id, source) in sources.iter().filter(|(id, _)| uniformity.runs_in_lanes(*id)) {
        let mut function = masks::run(source, uniformity.of(*id), &widened);
        components::run(&mut function);
        // Group operations are methods of the gang's state.
        function.summary.is_method |= function.summary.waits || *id == entry.function;
        functions.push(module.functions.add(function));
        widened.extend(functions.last().map(|version| (*id, *version)));
    }
    checkpoint(module, "masks");
    let fills_wide_gangs = entry.stage != Stage::Compute || entry.local_size.iter().product::<u32>() > NARROW_GANG;
    let has_avx512 = fills_wide_gangs && inlining::affords_avx512(&functions, module);
    on_module(module, "inlining", |module| inlining::run(&functions, module));
    let all: Vec<_> = sources.iter().map(|(id, _)| *id).chain(functions.iter().copied()).collect();
    on_module(module, "cancellation", |module| cancellation::run(module, &all));

    let used = sources.iter().flat_map(|(_, source)| &source.summary.globals).copied();
    let own = used.filter(|&id| scalar.globals[id].space.is_per_invocation());
    let cost = inlining::expanded_cost(&functions, module);
    Gang { functions, globals: own.map(|id| (id, uniformity.global_varies(id))).collect(), has_avx512, cost }
}
