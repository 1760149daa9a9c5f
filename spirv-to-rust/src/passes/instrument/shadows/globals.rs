//! The shadows of outputs and private globals.
//!
//! They become undefined when an entry point starts. So a helper that a test calls finds them all defined.

use super::super::report;
use super::is_data;
use super::parts::Parts;
use crate::ir::{
    Body, Check, Expr, Function, Global, Id, Label, Location, Module, Op, Scalar, Space, Stage, StageEffect, StageOp,
    Stmt, StmtKind, Type, expand_stmts, free_label, walk_exprs, walk_stmts,
};
use std::collections::{BTreeMap, BTreeSet};

type Shadows = BTreeMap<Id<Global>, Id<Global>>;

pub fn add_shadows(module: &mut Module) -> Shadows {
    let mut shadows = Shadows::new();
    for id in module.globals.ids() {
        let global @ &Global { ty, .. } = &module.globals[id];
        if matches!(global.space, Space::Private | Space::Output) && global.initial.is_none() && is_data(ty, module) {
            let shadow = Global { source_name: global.label(), ..Global::new(Space::Shadow, ty) };
            shadows.insert(id, module.globals.add(shadow));
        }
    }
    shadows
}

/// Makes the globals undefined at the start of each entry point, and checks the outputs where they are taken.
pub fn check_outputs(module: &mut Module, shadows: &Shadows) {
    if shadows.is_empty() {
        return;
    }
    crate::passes::summarize::run(module);
    for index in 0..module.interfaces.len() {
        let interface = &module.interfaces[index];
        let Some((main, stage)) = interface.entry.as_ref().map(|entry| (entry.function, entry.stage)) else { continue };
        let functions = module.reachable(Some(main));
        let mut used: BTreeSet<_> = functions.iter().flat_map(|&id| &module.functions[id].summary.globals).collect();
        used.extend(&interface.declared);
        let own: Vec<_> =
            shadows.iter().filter(|(id, _)| used.contains(id)).map(|(&id, &shadow)| (id, shadow)).collect();
        if own.is_empty() || module.functions[main].left_out.is_some() {
            continue;
        }
        let place = |id: Id<Global>| module.place_of(id);
        let all: Vec<_> = own.iter().map(|&(_, shadow)| place(shadow)).collect();
        let outputs = own.iter().filter(|(id, _)| module.globals[*id].space == Space::Output);
        let outputs: Vec<_> =
            outputs.flat_map(|&(id, shadow)| required(place(id), place(shadow), &functions, module)).collect();
        let emits = stage == Stage::Geometry && !has_streams(&functions, module);
        for id in functions.into_iter().filter(|&id| emits || id == main) {
            let mut function = std::mem::replace(&mut module.functions[id], Function::new(Location::default()));
            let mut body = std::mem::take(&mut function.body);
            let (Label(mut next_label), at) = (free_label(&body), function.at);
            let mut parts = Parts { function: &mut function, types: &module.types, next_label: &mut next_label, at };
            if emits {
                check_at_vertices(&mut body, &outputs, &mut parts);
            } else if stage != Stage::Geometry {
                check_at_returns(&mut body, &outputs, &mut parts);
            }
            let mut start = Body::new();
            parts.at = body.first().map_or(at, |first| first.at);
            all.iter().filter(|_| id == main).for_each(|shadow| parts.fill(shadow.clone(), &mut start));
            module.functions[id] = Function { body: [start, body].concat(), ..function };
        }
    }
}

/// The name and the shadow of each part of an output that must be written. A built-in must only if the shader
/// writes it anywhere, since otherwise the pipeline does without.
fn required(output: Expr, shadow: Expr, functions: &BTreeSet<Id<Function>>, module: &Module) -> Vec<(String, Expr)> {
    let Op::Global(id) = output.op else { return vec![] };
    let is_written = |part: &Expr| {
        let mut found = false;
        for &id in functions {
            walk_stmts(&module.functions[id].body, &mut |stmt| {
                found |= matches!(&stmt.kind, StmtKind::Assign(place, _) if place.any(&|step| step == part));
            });
        }
        found
    };
    let name = |part: &Expr| Function::new(Location::default()).describe(part, module);
    match output.ty {
        Type::Struct(block) if module.types.structs[block].fields.iter().any(|field| field.built_in.is_some()) => {
            let fields = (0..).map_while(|index| {
                output.clone().part(index, &module.types).zip(shadow.clone().part(index, &module.types))
            });
            fields.filter(|(field, _)| is_written(field)).map(|(field, shadow)| (name(&field), shadow)).collect()
        }
        _ if module.globals[id].built_in.is_some() && !is_written(&output) => vec![],
        _ => vec![(name(&output), shadow)],
    }
}

/// With several streams, a vertex has only some of the outputs.
fn has_streams(functions: &BTreeSet<Id<Function>>, module: &Module) -> bool {
    let mut found = false;
    for &id in functions {
        walk_exprs(&module.functions[id].body, &mut |expr| {
            found |= matches!(expr.op, Op::Stage(StageOp::EmitVertex, _)) && expr.args[0].as_literal() != Some(0);
        });
    }
    found
}

fn check(outputs: &[(String, Expr)], event: &str, parts: &mut Parts, out: &mut Body) {
    for (name, shadow) in outputs {
        let (what, values) = match shadow.ty {
            Type::Vector(..) => ("these components of the output: {}", vec![shadow.clone().convert(Scalar::Bool)]),
            Type::Scalar(_) => ("the output", vec![]),
            _ => ("a part of the output", vec![]),
        };
        let message = format!("{event}, but nothing has written {what}");
        let fault = report(Check::UninitializedGlobal, name, &message, values, parts.at);
        let is_undefined = parts.any(shadow.clone(), out);
        out.push(StmtKind::when(is_undefined, vec![fault]).at(parts.at));
    }
}

fn check_at_returns(body: &mut Body, outputs: &[(String, Expr)], parts: &mut Parts) {
    let mut last = parts.at;
    walk_stmts(body, &mut |stmt| last = if stmt.at.file == last.file && stmt.at > last { stmt.at } else { last });
    if !body.last().is_some_and(Stmt::is_jump) {
        body.push(StmtKind::Return(None).at(last));
    }
    expand_stmts(body, &mut |stmt, out| {
        let has_ended = out.last().is_some_and(|last| match &last.kind {
            StmtKind::Eval(Expr { op: Op::Stage(op, _), .. }) => op.properties().effect == StageEffect::Terminates,
            StmtKind::Eval(Expr { op: Op::Report { .. }, .. }) => true,
            _ => false,
        });
        if matches!(stmt.kind, StmtKind::Return(_)) && !has_ended {
            parts.at = stmt.at;
            check(outputs, "the shader ends", parts, out);
        }
        out.push(stmt);
    });
}

/// `OpEmitVertex` leaves all outputs undefined again.
fn check_at_vertices(body: &mut Body, outputs: &[(String, Expr)], parts: &mut Parts) {
    expand_stmts(body, &mut |stmt, out| {
        if matches!(stmt.kind, StmtKind::Eval(Expr { op: Op::Stage(StageOp::EmitVertex, _), .. })) {
            parts.at = stmt.at;
            check(outputs, "a vertex is emitted", parts, out);
            outputs.iter().for_each(|(_, shadow)| parts.fill(shadow.clone(), out));
        }
        out.push(stmt);
    });
}
