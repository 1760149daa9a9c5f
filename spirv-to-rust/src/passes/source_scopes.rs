//! Finds in the source where each function ends and on which lines each local can be named, for debuggers.
//!
//! - Needs: each local's name to be final.
//! - Leaves: `Function::last_line` and `Local::scope`, if a debugger steps through the source.
//! - Order: after the simplifications, which may hand a name from one local to another.

use crate::blocks::Blocks;
use crate::ir::{Function, Module, Op, StmtKind, walk_stmts};
use std::collections::HashMap;

pub fn run(module: &mut Module) {
    let Module { functions, sources, is_stepped_as_source: true, .. } = module else { return };
    let mut files = HashMap::new();
    for function in functions.values_mut().filter(|function| function.at.line != 0 && !function.is_operation) {
        let file = function.at.file;
        locate(function, files.entry(file).or_insert_with(|| Blocks::of(&sources[file as usize])));
    }
}

fn locate(function: &mut Function, blocks: &Blocks) {
    let (mut first_uses, mut last_line) = (HashMap::new(), function.at.line);
    first_uses.extend(function.params.iter().map(|&param| (param, function.at.line)));
    walk_stmts(&function.body, &mut |stmt| {
        if stmt.at.file != function.at.file || stmt.at.line == 0 {
            return;
        }
        last_line = last_line.max(stmt.at.line);
        let mut note = |local| _ = first_uses.entry(local).or_insert(stmt.at.line);
        stmt.exprs().iter().for_each(|expr| expr.walk(&mut |part| part.as_local().into_iter().for_each(&mut note)));
        // A variable that starts as zero may be declared far above the line that the source declares it on.
        if let StmtKind::Let(local, value) = &stmt.kind
            && !matches!(value.op, Op::Zero | Op::Literal(0))
        {
            note(*local);
        }
    });
    function.last_line = blocks.end_of_next(function.at.line).filter(|&end| end >= last_line);
    for (id, line) in first_uses {
        let local = &mut function.locals[id];
        local.scope = blocks.declaration(&local.source_name, line).map(|it| (it.line, it.last_line));
    }
}
