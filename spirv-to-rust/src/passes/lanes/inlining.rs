//! Decides what is inlined and what becomes a call, which trades the time to compile for the time to run.

use super::cost;
use crate::ir::{
    Arena, Body, Builtin, Expr, Function, Id, ImageAction, ImageDim, ImageOperand, ImageUse, InLanes, LaneOp,
    LaneSupport, MemoryOp, Module, Op, Scalar, StmtKind, Type, rewrite_bodies, rewrite_exprs, walk_exprs,
};
use std::collections::HashMap;

/// A function is inlined up to the first cost, or up to the second if it has one call. Larger ones gain
/// little, and the time to compile a function grows faster than its size.
const INLINED_COST: usize = 120;
const INLINED_COST_OF_ONE_CALL: usize = 600;

/// A shader gets the inlined transcendentals if it applies them to no more components than this in all.
const INLINED_COMPONENTS: u32 = 48;

/// Likewise its samples and reads of images, if it has no more than this many.
const INLINED_LOOKUPS: usize = 16;

/// Straight code gets a `BlockBreak` each time that it has cost this much. LLVM's time for one basic block
/// of lanes grows with the cube of its length: 600 statements took minutes.
const COST_BETWEEN_BREAKS: usize = 60;

/// A shader's operations stay in line up to this cost in all, and the rest become calls. Those in the
/// most deeply nested loops have the first claim, counting no deeper than `MOST_LOOPS`.
const COST_IN_LINE: usize = 4000;
const MOST_LOOPS: usize = 4;

pub fn run(callees_first: &[Id<Function>], module: &mut Module) {
    choose_functions(callees_first, module);
    inline_transcendentals(callees_first, module);
    inline_lookups(callees_first, module);
    outline(callees_first, module);
    callees_first.iter().for_each(|&id| rewrite_bodies(&mut module.functions[id].body, &mut add_block_breaks));
}

/// A second instruction set nearly doubles the time to compile lanes, so only a shader that is all in line gets one.
pub fn affords_avx512(functions: &[Id<Function>], module: &Module) -> bool {
    functions.iter().map(|&id| cost::of_body(&module.functions[id].body)).sum::<usize>() <= COST_IN_LINE
}

/// The cost of all functions, with every copy that inlining makes of them.
pub fn expanded_cost(callees_first: &[Id<Function>], module: &Module) -> usize {
    copies(callees_first, module)
        .into_iter()
        .map(|(id, copies)| copies * cost::of_body(&module.functions[id].body))
        .sum()
}

/// How often each function is compiled: once, or if it is inlined then once for each copy of each of its calls.
fn copies(callees_first: &[Id<Function>], module: &Module) -> HashMap<Id<Function>, usize> {
    let (mut calls, mut copies) = (HashMap::new(), HashMap::new());
    for &id in callees_first.iter().rev() {
        let function = &module.functions[id];
        let own = calls.get(&id).copied().filter(|_| function.lanes.is_some_and(|lanes| lanes.is_inlined)).unwrap_or(1);
        copies.insert(id, own);
        walk_exprs(&function.body, &mut |expr| {
            if let Op::Call(callee, _) = expr.op {
                *calls.entry(callee).or_insert(0) += own;
            }
        });
    }
    copies
}

fn inline_transcendentals(callees_first: &[Id<Function>], module: &mut Module) {
    let mut components = 0;
    for &id in callees_first {
        walk_exprs(&module.functions[id].body, &mut |expr| components += inlinable(expr).map_or(0, |(_, count)| count));
    }
    for &id in callees_first.iter().filter(|_| components <= INLINED_COMPONENTS) {
        rewrite_exprs(&mut module.functions[id].body, &mut |expr| {
            if let Some((builtin, _)) = inlinable(expr) {
                expr.op = Op::Lanes(LaneOp::Builtin(builtin));
            }
        });
    }
}

fn inline_lookups(callees_first: &[Id<Function>], module: &mut Module) {
    let is_inlinable = |expr: &Expr, uses: &Arena<ImageUse>| match &expr.op {
        Op::Image(image) if matches!(image.action, ImageAction::Sample | ImageAction::Fetch | ImageAction::Read) => {
            let shape = uses[image.image].shape;
            let has = |operand| image.operands.contains(&operand);
            let is_plain = !shape.multisampled
                && match image.action {
                    ImageAction::Sample => {
                        (shape.dim, shape.arrayed, shape.texel) == (ImageDim::D2, false, Scalar::F32)
                    }
                    _ => {
                        matches!(shape.dim, ImageDim::D2 | ImageDim::D3)
                            && matches!(shape.texel, Scalar::F32 | Scalar::I32 | Scalar::U32)
                    }
                };
            is_plain && has(ImageOperand::ActiveLanes) && !has(ImageOperand::DepthReference)
        }
        _ => false,
    };
    let (copies, mut count) = (copies(callees_first, module), 0);
    let Module { functions, image_uses, .. } = module;
    for &id in callees_first {
        walk_exprs(&functions[id].body, &mut |expr| count += copies[&id] * usize::from(is_inlinable(expr, image_uses)));
    }
    for &id in callees_first.iter().filter(|_| count <= INLINED_LOOKUPS) {
        rewrite_exprs(&mut functions[id].body, &mut |expr| {
            if is_inlinable(expr, image_uses) {
                let ty = expr.ty;
                *expr = Expr::lanes(LaneOp::InlinedLookup, vec![expr.take()], ty).varying();
            }
        });
    }
}

fn outline(callees_first: &[Id<Function>], module: &mut Module) {
    let (mut total, mut loops_around) = (0, HashMap::<Id<Function>, usize>::new());
    for wanted in (0..=MOST_LOOPS).rev() {
        for &id in callees_first.iter().rev() {
            let outside = loops_around.get(&id).copied().unwrap_or(0);
            each_expr_with_loops(&mut module.functions[id].body, outside, &mut |expr, loops| {
                if let Op::Call(callee, _) = expr.op {
                    loops_around.entry(callee).and_modify(|most| *most = loops.max(*most)).or_insert(loops);
                }
                if loops.min(MOST_LOOPS) == wanted {
                    total += cost::of_operation(expr);
                    if total > COST_IN_LINE && can_be_outlined(expr) {
                        let ty = expr.ty;
                        *expr = Expr::lanes(LaneOp::Outlined, vec![expr.take()], ty).varying();
                    }
                }
            });
        }
    }
}

fn each_expr_with_loops(body: &mut Body, loops: usize, visit: &mut dyn FnMut(&mut Expr, usize)) {
    for stmt in body {
        stmt.exprs_mut().into_iter().for_each(|expr| expr.rewrite(&mut |part| visit(part, loops)));
        let inside = loops + usize::from(matches!(stmt.kind, StmtKind::Loop { .. }));
        stmt.bodies_mut().into_iter().for_each(|inner| each_expr_with_loops(inner, inside, visit));
    }
}

/// An operation that is a single instruction stays in line, since a call would be no quicker to compile.
fn can_be_outlined(expr: &Expr) -> bool {
    let is_plain = |arg: &Expr| arg.is_varying && arg.ty.scalar().is_some();
    match expr.op {
        Op::Lanes(LaneOp::Access { op, .. }) => expr.is_varying && matches!(op, MemoryOp::Load | MemoryOp::Store),
        Op::Binary(_) | Op::Builtin(_) | Op::Lanes(LaneOp::Blend) => {
            expr.args.len() <= 3 && expr.args.iter().all(is_plain) && cost::of_operation(expr) > 1
        }
        _ => false,
    }
}

fn add_block_breaks(body: &mut Body) {
    let mut straight = 0;
    for stmt in std::mem::take(body) {
        if straight > COST_BETWEEN_BREAKS {
            body.push(StmtKind::Eval(Expr::lanes(LaneOp::BlockBreak, vec![], Type::Void)).at(stmt.at));
            straight = 0;
        }
        straight = match stmt.exprs().last() {
            _ if !stmt.bodies().is_empty() => 0,
            Some(Expr { op: Op::Call(..), .. }) => straight + COST_BETWEEN_BREAKS / 2,
            _ => straight + cost::of_body(std::slice::from_ref(&stmt)),
        };
        body.push(stmt);
    }
}

fn inlinable(expr: &Expr) -> Option<(Builtin, u32)> {
    match (&expr.op, expr.ty.shape()?) {
        (&Op::Builtin(builtin), (Scalar::F32, count)) if expr.is_varying => {
            (builtin.properties().lanes == LaneSupport::Inlinable).then_some((builtin, count.into()))
        }
        _ => None,
    }
}

fn choose_functions(callees_first: &[Id<Function>], module: &mut Module) {
    let callees = |function: &Function| {
        let mut callees = Vec::new();
        walk_exprs(&function.body, &mut |expr| match expr.op {
            Op::Call(callee, _) if module.functions[callee].lanes.is_some() => callees.push(callee),
            _ => {}
        });
        callees
    };
    let callees: Vec<_> = callees_first.iter().map(|&id| callees(&module.functions[id])).collect();
    let mut calls = HashMap::new();
    callees.iter().flatten().for_each(|callee| *calls.entry(*callee).or_insert(0) += 1);

    // The cost of each function that is inlined.
    let mut costs = HashMap::new();
    for (&id, callees) in callees_first.iter().zip(&callees) {
        let limit = if calls.get(&id) > Some(&1) { INLINED_COST } else { INLINED_COST_OF_ONE_CALL };
        let inner: Option<usize> = callees.iter().map(|callee| costs.get(callee)).sum();
        let function = &mut module.functions[id];
        let cost = inner.map(|inner| inner + cost::of_body(&function.body)).filter(|&cost| cost <= limit);
        costs.extend(cost.map(|cost| (id, cost)));
        function.lanes = function.lanes.map(|lanes| InLanes { is_inlined: cost.is_some(), ..lanes });
    }
}
