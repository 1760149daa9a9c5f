//! Finds the variables that the source declares in a loop, and that each iteration therefore starts without.
//!
//! SPIR-V has all variables at the start of their function. So this reads the source that the module embeds.

use super::super::is_array_copy;
use crate::blocks::Blocks;
use crate::ir::{Function, Id, Label, Local, Location, Module, Stmt, StmtKind};
use std::collections::{BTreeMap, HashMap};

/// Each such variable, with the innermost loop around its declaration.
pub fn find(function: &Function, module: &Module) -> BTreeMap<Id<Local>, Label> {
    let mut uses = BTreeMap::new();
    survey(&function.body, &mut Vec::new(), function, &mut uses);
    let mut files = HashMap::new();
    let found = uses.into_iter().filter(|(_, (_, loops))| !loops.is_empty()).filter_map(|(id, (first, loops))| {
        let (file, line) = first.source_line()?;
        let blocks = files.entry(file).or_insert_with(|| Blocks::of(&module.sources[file as usize]));
        let declaration = blocks.declaration(&function.locals[id].source_name, line)?;
        Some((id, *loops.get(declaration.loops.checked_sub(1)?)?))
    });
    found.collect()
}

/// For each variable, where it is first mentioned, and the loops that are around all mentions.
type Uses = BTreeMap<Id<Local>, (Location, Vec<Label>)>;

fn survey(body: &[Stmt], loops: &mut Vec<Label>, function: &Function, uses: &mut Uses) {
    for stmt in body {
        for expr in stmt.exprs() {
            expr.walk(&mut |part| {
                if let Some(id) = part.as_local().filter(|&id| function.locals[id].is_variable) {
                    let (_, around) = uses.entry(id).or_insert_with(|| (stmt.at, loops.clone()));
                    around.truncate(around.iter().zip(&*loops).take_while(|(a, b)| a == b).count());
                }
            });
        }
        let own = match &stmt.kind {
            StmtKind::Loop { label, body, .. } if !is_array_copy(body) => Some(*label),
            _ => None,
        };
        loops.extend(own);
        stmt.bodies().into_iter().for_each(|inner| survey(inner, loops, function, uses));
        loops.pop_if(|last| Some(*last) == own);
    }
}
