//! The rules for what is uniform and what is varying: see `ir::lanes`.

use super::{Verdict, dump};
use crate::ir::{Expr, Function, LaneOp, Module, Op, Phase, StmtKind, Type, walk_exprs, walk_stmts};

pub fn check(function: &Function, module: &Module) -> Verdict {
    let mut wrong: Option<&Expr> = None;
    let Some(lanes) = function.lanes else {
        walk_exprs(&function.body, &mut |expr| wrong = wrong.or(expr.is_varying.then_some(expr)));
        require!(wrong.is_none(), "a scalar function has a varying value");
        return Ok(());
    };
    require!(module.phase == Phase::Lanes, "there is a function for gangs in {:?}", module.phase);
    let mask = function.params.last().map(|&mask| &function.locals[mask]);
    require!(mask.is_some_and(|mask| mask.ty == Type::BOOL && mask.is_varying), "the last parameter is no mask");

    walk_stmts(&function.body, &mut |stmt| {
        let must_vary = match &stmt.kind {
            StmtKind::Let(local, _) => function.locals[*local].is_varying,
            StmtKind::Assign(place, _) => place.is_varying,
            StmtKind::Return(_) => lanes.result_varies,
            StmtKind::Eval(value) => value.is_varying,
            // Control flow is uniform.
            _ => false,
        };
        wrong = wrong.or(stmt.exprs().pop().filter(|value| value.is_varying != must_vary));
    });
    walk_exprs(&function.body, &mut |expr| wrong = wrong.or((!is_consistent(expr, function, module)).then_some(expr)));
    wrong.map_or(Ok(()), |expr| Err(format!("`{}` mixes up uniform and varying", dump::expr(expr, function, module))))
}

fn is_consistent(expr: &Expr, function: &Function, module: &Module) -> bool {
    let varying = || expr.args.iter().map(|arg| arg.is_varying);
    let is = |operands: &[bool], result: bool| varying().eq(operands.iter().copied()) && expr.is_varying == result;
    match &expr.op {
        Op::Local(local) => expr.is_varying == function.locals[*local].is_varying,
        Op::Call(id, _) => {
            let callee = &module.functions[*id];
            let params: Vec<_> = callee.params.iter().map(|&param| callee.locals[param].is_varying).collect();
            is(&params, callee.lanes.is_some_and(|lanes| lanes.result_varies))
        }
        Op::Select => is(&[false, expr.is_varying, expr.is_varying], expr.is_varying),
        Op::Index { .. } => expr.is_varying == expr.args[0].is_varying && !expr.args[1].is_varying,
        Op::Lanes(op) => match op {
            LaneOp::Broadcast => is(&[false], true),
            LaneOp::Any | LaneOp::AssumeUniform | LaneOp::BlameFirstActive | LaneOp::VaryingIndex => is(&[true], false),
            LaneOp::UniformIndex => is(&[false], false),
            LaneOp::Blend => is(&[true; 3], true),
            LaneOp::FirstActive => is(&[true; 2], false),
            LaneOp::Extract => is(&[true, false], false),
            LaneOp::Insert => is(&[true, false, false], false),
            LaneOp::Gather => expr.is_varying && expr.args[0].is_varying,
            LaneOp::Scatter => is(&[true; 3], false),
            LaneOp::PickedIndex { .. } => is(&[true], false),
            LaneOp::DivByLiteral | LaneOp::RemByLiteral | LaneOp::EachLane => is(&[true, false], true),
            LaneOp::Builtin(_) | LaneOp::InlinedLookup | LaneOp::Outlined => expr.is_varying && varying().all(|it| it),
            LaneOp::CurrentLane | LaneOp::BlockBreak => is(&[], false),
            LaneOp::Access { .. } => varying().next_back() == Some(true),
        },
        // No other operation makes a uniform value of varying ones.
        _ => expr.is_varying || !varying().any(|it| it),
    }
}
