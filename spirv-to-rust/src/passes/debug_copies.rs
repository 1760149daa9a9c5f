//! Removes the copies of variables that exist only for a GPU's debugger, so that each name of the
//! source belongs to one local.
//!
//! Slang names every value that a variable takes. With `-g2` it also copies each variable into
//! another, which nothing reads.
//!
//! - Needs: each value in a local of its own, as lowering leaves it.
//! - Leaves: no assignment to such a copy.
//! - Order: before `signatures` and the checks, which would take a copy for a use of the variable.

use crate::ir::{Function, Id, Local, StmtKind, rewrite_bodies, walk_stmts};
use std::collections::HashSet;

pub fn remove(function: &mut Function) {
    let params: HashSet<Id<Local>> = function.params.iter().copied().collect();
    let (mut read, mut stored_values, mut not_only_from_param) = (HashSet::new(), Vec::new(), HashSet::new());
    walk_stmts(&function.body, &mut |stmt| {
        let mut sources = stmt.exprs();
        if let StmtKind::Assign(place, value) = &stmt.kind
            && let Some(target) = place.root().as_local().filter(|_| !place.is_indexed())
        {
            sources.remove(0);
            let name = &function.locals[target].source_name;
            match value.root().as_local().filter(|&source| function.locals[source].source_name == *name) {
                Some(source) if params.contains(&source) => {}
                same_name => {
                    not_only_from_param.insert(target);
                    stored_values.extend(same_name.filter(|_| function.locals[target].is_variable));
                }
            }
        }
        sources.into_iter().for_each(|expr| expr.walk(&mut |part| read.extend(part.as_local())));
    });

    let is_live = |id, local: &Local| local.by_ref || local.is_variable && read.contains(&id);
    let live_names: HashSet<&str> = function
        .locals
        .iter()
        .filter(|&(id, local)| is_live(id, local))
        .map(|(_, local)| &*local.source_name)
        .collect();
    // A variable that nothing reads is a copy if a live local has its name, or if it is only ever
    // assigned the parameter of its name.
    let copies: HashSet<Id<Local>> = (function.locals.iter())
        .filter(|&(id, local)| local.is_variable && !local.source_name.is_empty() && !is_live(id, local))
        .filter(|(id, local)| live_names.contains(&*local.source_name) || !not_only_from_param.contains(id))
        .map(|(id, _)| id)
        .collect();

    for id in stored_values {
        if !function.locals[id].is_variable {
            function.locals[id].source_name.clear();
        }
    }
    // Lowering has put each value in a local first, so a dropped assignment takes no effect with it.
    rewrite_bodies(&mut function.body, &mut |body| {
        body.retain(|stmt| match &stmt.kind {
            StmtKind::Assign(place, _) => place.root().as_local().is_none_or(|target| !copies.contains(&target)),
            _ => true,
        });
    });
}
