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

/// Gives the variables that are written in `body` and that the loop around it must show.
fn show(body: &mut Body, is_in_loop: bool, function: &Function) -> Vec<Expr> {
    let mut pending = Vec::new();
    for mut stmt in std::mem::take(body) {
        let (at, is_loop) = (stmt.at, matches!(stmt.kind, StmtKind::Loop { .. }));
        let mut written = Vec::from_iter(written_variable(&stmt, function));
        stmt.bodies_mut().into_iter().for_each(|inner| written.extend(show(inner, is_in_loop || is_loop, function)));
        body.push(stmt);
        let mut distinct = Vec::new();
        for place in written {
            if !distinct.contains(&place) {
                distinct.push(place);
            }
        }
        if is_in_loop && !is_loop {
            pending.extend(distinct);
        } else {
            let shown = |place: Expr| StmtKind::Assign(place.clone(), place.gathered(GroupKind::MatrixShow, at)).at(at);
            body.extend(distinct.into_iter().map(shown));
        }
    }
    pending
}

/// The matrix of which the statement writes an element. To wait for a workgroup's would be a barrier.
fn written_variable(stmt: &Stmt, function: &Function) -> Option<Expr> {
    let StmtKind::Assign(place, _) = &stmt.kind else { return None };
    let (whole, matrix) = place.cooperative_whole()?;
    let is_named = whole.root().as_local().is_some_and(|local| !function.locals[local].source_name.is_empty());
    (is_named && !whole.is_indexed() && !matrix.is_of_workgroup).then(|| whole.clone())
}
