//! Decides what a draw exchanges with each vertex and fragment shader.
//!
//! - Needs: interfaces, their resources, and summaries.
//! - Leaves: `Interface::drawing`.
//! - Order: after `resources`.

use crate::ir::{
    BuiltIn, Drawing, EntryPoint, Global, Id, Interface, Module, Op, Port, PortRole, Space, Stage, StageEffect, Type,
    walk_exprs,
};
use std::collections::BTreeSet;

pub fn run(module: &mut Module) {
    for index in 0..module.interfaces.len() {
        let interface = &module.interfaces[index];
        let entry = interface.entry.as_ref().filter(|entry| matches!(entry.stage, Stage::Vertex | Stage::Fragment));
        let refused = |reason| Drawing { refusal: Some(reason), ..Drawing::default() };
        module.interfaces[index].drawing = entry.map(|entry| drawing(entry, interface, module).unwrap_or_else(refused));
    }
}

fn drawing(entry: &EntryPoint, interface: &Interface, module: &Module) -> Result<Drawing, String> {
    if let Some(reason) = &module.functions[entry.function].left_out {
        return Err(reason.clone());
    }
    let has_side_effects = !interface.resources.written.is_empty() || interface.resources.writes_by_address;
    let mut drawing = Drawing { has_side_effects, ..Drawing::default() };
    let mut used = BTreeSet::<Id<Global>>::new();
    for id in module.reachable(Some(entry.function)) {
        used.extend(&module.functions[id].summary.globals);
        walk_exprs(&module.functions[id].body, &mut |expr| match expr.op {
            Op::Print { .. } => drawing.has_side_effects = true,
            Op::Stage(op, _) => drawing.may_discard |= op.properties().effect != StageEffect::Query,
            _ => {}
        });
    }
    for &(id, _) in &interface.globals {
        let global = &module.globals[id];
        // A built-in that is only declared, as `gl_FragDepth` may be, leaves the fixed stages as they are.
        let is_declared = global.built_in.is_none() && interface.declared.contains(&id);
        let ports = match global.space {
            _ if !is_declared && !used.contains(&id) => continue,
            Space::Input => &mut drawing.inputs,
            Space::Output => &mut drawing.outputs,
            _ => continue,
        };
        let blame = |problem| format!("`{}` {problem}", global.label());
        for port in global.ports.as_ref().map_err(|problem| blame(*problem))? {
            if is_connected(port, entry.stage, global.space).map_err(blame)? {
                ports.push((id, port.clone()));
            }
        }
    }
    Ok(drawing)
}

/// Whether a draw sets or takes the port. Other built-ins keep their defaults, which are right for one sample, one
/// view and one fragment a pixel. The runtime's `BuiltIn` has the names of those that are connected.
fn is_connected(port: &Port, stage: Stage, space: Space) -> Result<bool, &'static str> {
    use BuiltIn::*;
    let PortRole::BuiltIn(built_in) = port.role else { return Ok(true) };
    let has_floats = |count| port.ty.is_float() && port.ty.shape().is_some_and(|(_, own)| own == count);
    let is_integer = matches!(port.ty, Type::Scalar(scalar) if scalar.is_integer());
    let fits = match (stage, space, built_in) {
        (Stage::Vertex, Space::Input, VertexIndex | InstanceIndex | VertexId | InstanceId) => is_integer,
        (Stage::Vertex, Space::Input, BaseVertex | BaseInstance) => is_integer,
        (Stage::Vertex, Space::Output, Position) | (Stage::Fragment, Space::Input, FragCoord) => has_floats(4),
        (Stage::Vertex, Space::Output, PointSize | ClipDistance | CullDistance) => has_floats(1),
        (Stage::Vertex, Space::Output, Layer | ViewportIndex) => is_integer,
        (Stage::Fragment, Space::Input, FrontFacing) => port.ty == Type::BOOL,
        (Stage::Fragment, Space::Input, PointCoord) => has_floats(2),
        (Stage::Fragment, Space::Input, PrimitiveId | Layer) => is_integer,
        (Stage::Fragment, Space::Input, ClipDistance | CullDistance) => has_floats(1),
        (Stage::Fragment, Space::Input, BaryCoordKHR | BaryCoordNoPerspKHR) => has_floats(3),
        (Stage::Fragment, Space::Output, FragDepth) => has_floats(1),
        (Stage::Fragment, Space::Output, SampleMask | FragStencilRefEXT) => is_integer,
        (_, _, FullyCoveredEXT | BaryCoordNoPerspAMD | BaryCoordNoPerspCentroidAMD | BaryCoordNoPerspSampleAMD)
        | (_, _, BaryCoordSmoothAMD | BaryCoordSmoothCentroidAMD | BaryCoordSmoothSampleAMD | BaryCoordPullModelAMD) => {
            return Err("is a built-in that a draw doesn't set");
        }
        _ => return Ok(false),
    };
    let is_narrow = port.ty.scalar().is_some_and(|scalar| scalar.bits() <= 32);
    if fits && is_narrow { Ok(true) } else { Err("has the wrong type for its built-in") }
}
