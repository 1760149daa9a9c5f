//! The `inout` arguments whose first value doesn't matter. glslang copies them in all the same.

use crate::ir::{Function, Id, Local, Module, Op, StmtKind, walk_exprs, walk_stmts};
use std::collections::HashSet;

/// The variables that are made for an argument which the callee sets before it reads it.
pub fn overwritten(function: &Function, module: &Module) -> HashSet<Id<Local>> {
    let mut found = HashSet::new();
    walk_exprs(&function.body, &mut |expr| {
        let Op::Call(callee, _) = expr.op else { return };
        let callee = &module.functions[callee];
        for (argument, &param) in expr.args.iter().zip(&callee.params) {
            let is_found = |&local: &Id<Local>| function.locals[local].is_argument && sets_first(callee, param);
            found.extend(argument.as_local().filter(is_found));
        }
    });
    found
}

fn sets_first(callee: &Function, param: Id<Local>) -> bool {
    for stmt in &callee.body {
        let mut may_keep_it = false;
        walk_stmts(std::slice::from_ref(stmt), &mut |inner| {
            may_keep_it |= matches!(inner.kind, StmtKind::Return(_))
                || inner.read_exprs().into_iter().any(|expr| expr.mentions(param));
        });
        if may_keep_it || stmt.assigned() == Some(param) {
            return !may_keep_it;
        }
    }
    false
}
