//! Gathers the cooperative matrices of which the shader writes single elements.
//!
//! An invocation may write one without the others knowing. So a product gathers each operand of a use that is
//! written so anywhere. For a debugger or a trace, a variable is also gathered after the loop that writes it.
//!
//! - Needs: each statement to be one instruction of the module.
//! - Leaves: whole operands for every product, and summaries out of date.
//! - Order: after the shadows, for which a gathering would count as a use.

use super::instrument::hoist;
use crate::ir::{Body, Expr, Function, GroupKind, GroupSignature, Module, Op, Stmt, StmtKind, Type, expand_stmts};

pub fn run(function: &mut Function, module: &Module) {
    if module.uses_written_singly.is_empty() {
        return;
    }
    let mut body = std::mem::take(&mut function.body);
    expand_stmts(&mut body, &mut |mut stmt, out| {
        if let StmtKind::Assign(_, Expr { op: Op::Group(group), args, .. }) = &mut stmt.kind
            && group.kind.properties().signature == GroupSignature::MatrixProduct
        {
            for operand in args {
                if matches!(operand.ty, Type::Cooperative(it) if module.uses_written_singly.contains(&it.usage)) {
                    *operand = operand.take().gathered(GroupKind::MatrixGather, stmt.at);
                    hoist(operand, function, stmt.at, out);
                }
            }
        }
        out.push(stmt);
    });
    if module.is_stepped_as_source || module.traced_text.is_some() {
        show(&mut body, false, function);
    }
    function.body = body;
}

/// Nothing loads what an entry point stores last, so its invocations needn't wait for each other after that.
pub fn drop_last_meetings(module: &mut Module) {
    for entry in module.interfaces.iter().flat_map(|interface| &interface.entry) {
        module.functions[entry.function].body.pop_if(|stmt| {
            matches!(&stmt.kind, StmtKind::Eval(Expr { op: Op::Group(group), .. }) if group.kind == GroupKind::MatrixMeet)
        });
    }
}

/// Gives the variables that the statement around `body` must show. It may have been only some invocations that
/// wrote one, so each statement around the write shows it, out to the one that sets it whole.
fn show(body: &mut Body, is_in_loop: bool, function: &Function) -> Vec<Expr> {
    let (mut pending, mut set_whole) = (Vec::new(), Vec::new());
    for mut stmt in std::mem::take(body) {
        let (at, is_loop) = (stmt.at, matches!(stmt.kind, StmtKind::Loop { .. }));
        let mut written = Vec::from_iter(written_variable(&stmt, function));
        for inner in stmt.bodies_mut() {
            add_new(&mut written, show(inner, is_in_loop || is_loop, function));
        }
        set_whole.extend(stmt.assigned());
        body.push(stmt);
        let is_set_here = |place: &Expr| place.root().as_local().is_some_and(|local| set_whole.contains(&local));
        for place in written.iter().filter(|place| !is_in_loop || is_loop || is_set_here(place)) {
            body.push(StmtKind::Assign(place.clone(), place.clone().gathered(GroupKind::MatrixShow, at)).at(at));
        }
        written.retain(|place| !is_set_here(place));
        add_new(&mut pending, written);
    }
    pending
}

fn add_new(places: &mut Vec<Expr>, more: Vec<Expr>) {
    for place in more {
        if !places.contains(&place) {
            places.push(place);
        }
    }
}

/// The matrix of which the statement writes an element. To wait for a workgroup's would be a barrier.
fn written_variable(stmt: &Stmt, function: &Function) -> Option<Expr> {
    let StmtKind::Assign(place, _) = &stmt.kind else { return None };
    let (whole, matrix) = place.cooperative_whole()?;
    let is_named = whole.root().as_local().is_some_and(|local| !function.locals[local].source_name.is_empty());
    (is_named && !whole.is_indexed() && !matrix.is_of_workgroup).then(|| whole.clone())
}
