//! Turns a hang into a fault at the loop's line.

use super::report;
use crate::ir::{Binary, Body, Check, Expr, Function, Op, StmtKind, Type, expand_stmts};

pub fn run(function: &mut Function, default_limit: u64) {
    let mut statements = std::mem::take(&mut function.body);
    expand_stmts(&mut statements, &mut |mut stmt, out| {
        let at = stmt.at;
        if let StmtKind::Loop { body, .. } = &mut stmt.kind
            && !is_array_copy(body)
        {
            let (limit, iterations) = (function.temporary(Type::U64), function.temporary(Type::U64));
            out.push(
                StmtKind::Assign(limit.clone(), Expr::new(Op::LoopLimit(default_limit), vec![], Type::U64)).at(at),
            );
            out.push(StmtKind::Assign(iterations.clone(), Expr::zero(Type::U64)).at(at));

            let message = "the loop has gone round more than {} times";
            let fault = report(Check::LoopLimit, "", message, vec![limit.clone()], at);
            let check = StmtKind::when(iterations.clone().compare(Binary::Gt, limit), vec![fault]);
            let count =
                StmtKind::Assign(iterations.clone(), iterations.binary(Binary::Add, Expr::number(Type::U64, 1)));
            body.splice(..0, [check.at(at), count.at(at)]);
        }
        out.push(stmt);
    });
    function.body = statements;
}

/// Whether this is the body of a loop that the translator made to fill or copy an array. Those start
/// with `if index >= length`, whereas a condition of the module's own is a local at this stage.
pub fn is_array_copy(body: &Body) -> bool {
    let first = body.first().map(|stmt| &stmt.kind);
    matches!(first, Some(StmtKind::If { condition: Expr { op: Op::Binary(Binary::Ge), .. }, .. }))
}
