//! Finds what a pipeline exchanges with each ray stage, and starts its payload from the one that it is given.
//!
//! - Needs: the summaries' callees and globals.
//! - Leaves: the payload and the attributes of `Interface::rays`, and summaries out of date.
//! - Order: after the checks and the trace, to which the copy of the payload is no line of the shader.

use crate::ir::{Global, Id, Module, RayRole, Stage, StmtKind};
use std::collections::BTreeSet;

pub fn run(module: &mut Module) {
    for index in 0..module.interfaces.len() {
        let interface = &module.interfaces[index];
        let Some(entry) = interface.entry.as_ref().filter(|entry| entry.stage.is_ray()) else { continue };
        let (main, stage) = (entry.function, entry.stage);
        let used: BTreeSet<_> = module
            .reachable(Some(main))
            .into_iter()
            .flat_map(|id| &module.functions[id].summary.globals)
            .copied()
            .collect();
        let role = |id: Id<Global>| module.globals[id].ray_role;
        let incoming = |output: Id<Global>| match role(output)? {
            RayRole::OutputOf(input) if role(input) == Some(RayRole::Incoming) => Some((input, output)),
            _ => None,
        };
        let payloads: Vec<_> = used.iter().copied().filter_map(incoming).collect();
        let reads_attributes = matches!(stage, Stage::AnyHit | Stage::ClosestHit);
        let attributes: Vec<_> =
            used.iter().copied().filter(|&id| reads_attributes && role(id) == Some(RayRole::Attributes)).collect();
        let own: BTreeSet<_> = used.iter().chain(&interface.declared).copied().filter_map(incoming).collect();
        let copies =
            own.into_iter().map(|(input, output)| StmtKind::Assign(module.place_of(output), module.place_of(input)));
        let copies: Vec<_> = copies.collect();

        let function = &mut module.functions[main];
        // VUID-StandaloneSpirv-IncomingRayPayloadKHR-04700, and its twins for attributes and callable data
        if payloads.len() > 1 || attributes.len() > 1 {
            function.leave_out(
                "an entry point uses several incoming payloads or hit attributes, but Vulkan allows one".into(),
            );
        }
        if function.left_out.is_none() {
            // With the line of the first statement, they add no stop to a debugger's steps.
            let at = function.body.first().map_or(function.at, |first| first.at);
            function.body.splice(..0, copies.into_iter().map(|copy| copy.at(at)));
        }
        let rays = module.interfaces[index].rays.get_or_insert_default();
        (rays.payload, rays.attributes) = (payloads.first().copied(), attributes.first().copied());
    }
}
