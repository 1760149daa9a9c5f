//! Decides how long a pixel goes on after `OpKill`.
//!
//! Vulkan lets it either end or become a helper invocation ("Shader Termination"). WGSL's `discard`
//! compiles to it and asks for the helper, so that the pixel's neighbours keep their derivatives.
//! Here it is a helper for as long as an operation on its quad can follow.
//!
//! The shader was written for a pixel that stops, so a loop may never end for one that goes on. Such
//! a loop is *guarded*: now and then the quad votes on whether a live pixel is still in it.
//!
//! - Needs: the callees in each summary, and `is_method` as it was before the checks were added.
//!   Each statement must be one operation.
//! - Leaves: `Kill` only where a helper is needed, and `Discard` elsewhere. Summaries are out of date.
//! - Order: after `instrument`, whose loop limit it must lift for killed pixels, and before
//!   `reconverge`, since it adds group operations.

use super::instrument::is_array_copy;
use super::terminate::query;
use crate::ir::{
    Binary, Body, Check, Expr, Fold, Function, GroupKind, GroupOp, Id, Label, Location, Module, Op, Stage, StageOp,
    Stmt, StmtKind, Type, exits, walk_stmts,
};
use std::collections::{HashMap, HashSet};

/// A loop holds a vote once in this many iterations. So a killed pixel runs no more than that alone.
const VOTE_INTERVAL: u32 = 1024;

type Functions = HashSet<Id<Function>>;

pub fn run(module: &mut Module) {
    if Finder::of(module, is_kill).functions.is_empty() {
        return;
    }
    let quads = Finder::of(module, |stmt| any_op(stmt, |op| matches!(op, Op::Group(group) if group.kind.is_on_quad())));
    let mut needed_after = Functions::new();
    for id in module.callees_first.clone().into_iter().rev() {
        let Function { body, result, .. } = &mut module.functions[id];
        end_needless_helpers(body, needed_after.contains(&id), *result, &quads, &mut needed_after);
    }
    guard_loops(module, &quads, &needed_after);
}

/// Finds the statements of one kind, also behind calls. `functions` are those that reach one.
struct Finder {
    matches: fn(&Stmt) -> bool,
    functions: Functions,
}

impl Finder {
    fn of(module: &Module, matches: fn(&Stmt) -> bool) -> Finder {
        let mut reach = Finder { matches, functions: Functions::new() };
        for &id in &module.callees_first {
            reach.functions.extend(module.functions[id].body.iter().any(|stmt| reach.is_in(stmt)).then_some(id));
        }
        reach
    }

    fn is_in(&self, stmt: &Stmt) -> bool {
        let mut found = false;
        walk_stmts(std::slice::from_ref(stmt), &mut |inner| {
            found |= (self.matches)(inner)
                || any_op(inner, |op| matches!(op, Op::Call(id, _) if self.functions.contains(id)));
        });
        found
    }
}

fn any_op(stmt: &Stmt, test: impl Fn(&Op) -> bool) -> bool {
    stmt.exprs().into_iter().any(|expr| expr.any(&|part| test(&part.op)))
}

fn is_kill(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Eval(Expr { op: Op::Stage(StageOp::Kill, _), .. }))
}

fn is_loop(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::Loop { body, .. } if !is_array_copy(body))
}

fn perform(op: StageOp, at: Location) -> Stmt {
    StmtKind::Eval(Expr::new(Op::Stage(op, at), vec![], Type::Void)).at(at)
}

fn leave(result: Type, at: Location) -> Stmt {
    StmtKind::Return((result != Type::Void).then(|| Expr::zero(result))).at(at)
}

fn end_if(condition: Expr, result: Type, at: Location) -> Stmt {
    StmtKind::when(condition, vec![perform(StageOp::Discard, at), leave(result, at)]).at(at)
}

/// Makes a `Discard` of each `Kill` that no operation on a quad can follow. `quad_op_follows` says whether
/// one can follow the body, and `needed_after` collects the callees that one can follow.
fn end_needless_helpers(
    body: &mut Body,
    mut quad_op_follows: bool,
    result: Type,
    quads: &Finder,
    needed_after: &mut Functions,
) {
    for index in (0..body.len()).rev() {
        let stmt = &mut body[index];
        if is_kill(stmt) && !quad_op_follows {
            let at = stmt.at;
            body.splice(index.., [perform(StageOp::Discard, at), leave(result, at)]);
            continue;
        }
        let has_quads = quads.is_in(stmt);
        let quad_op_follows_inside = quad_op_follows || has_quads && is_loop(stmt);
        for inner in stmt.bodies_mut() {
            end_needless_helpers(inner, quad_op_follows_inside, result, quads, needed_after);
        }
        for expr in stmt.exprs().into_iter().filter(|_| quad_op_follows) {
            expr.walk(&mut |part| needed_after.extend(if let Op::Call(id, _) = part.op { Some(id) } else { None }));
        }
        quad_op_follows |= has_quads;
    }
}

fn guard_loops(module: &mut Module, quads: &Finder, needed_after: &Functions) {
    let entries = module.interfaces.iter().filter_map(|interface| interface.entry.as_ref());
    let other_stages = entries.filter(|entry| entry.stage != Stage::Fragment);
    let mut guard = Guard {
        quads,
        kills: Finder::of(module, is_kill),
        loops: Finder::of(module, is_loop),
        in_other_stages: other_stages.flat_map(|entry| module.reachable(Some(entry.function))).collect(),
        versions: HashMap::new(),
    };
    // Callers come first, so a function is still unchanged when it is copied.
    let mut callers_first = Vec::new();
    for original in module.callees_first.clone().into_iter().rev() {
        let version = guard.versions.get(&original).copied();
        for id in [original].into_iter().chain(version.filter(|&copy| copy != original)) {
            let mut function = std::mem::replace(&mut module.functions[id], Function::new(Location::default()));
            let mut body = std::mem::take(&mut function.body);
            guard.body(&mut body, version == Some(id), needed_after.contains(&original), &mut function, module);
            module.functions[id] = Function { body, ..function };
            callers_first.push(id);
        }
    }
    module.callees_first = callers_first.into_iter().rev().collect();
}

struct Guard<'a> {
    quads: &'a Finder,
    kills: Finder,
    loops: Finder,
    in_other_stages: Functions,
    /// For each function that has a loop and that a killed pixel may call, the version with guarded loops.
    versions: HashMap<Id<Function>, Id<Function>>,
}

impl Guard<'_> {
    /// Guards the loops of a body. `may_be_killed` says whether a killed pixel can enter it, and
    /// `quad_op_follows` whether an operation on the quad can follow it.
    fn body(
        &mut self,
        body: &mut Body,
        mut may_be_killed: bool,
        quad_op_follows: bool,
        function: &mut Function,
        module: &mut Module,
    ) {
        let (last_need, result) = (body.iter().rposition(|stmt| self.quads.is_in(stmt)), function.result);
        for (index, mut stmt) in std::mem::take(body).into_iter().enumerate() {
            let (at, has_kill) = (stmt.at, self.kills.is_in(&stmt));
            if is_kill(&stmt) {
                body.extend(kill(function, at));
                continue;
            }
            if may_be_killed && !quad_op_follows && last_need < Some(index) && self.loops.is_in(&stmt) {
                body.push(end_if(query(StageOp::IsKilled, at), result, at));
                may_be_killed = false;
            }
            let repeats = is_loop(&stmt);
            let is_killed_inside = may_be_killed || repeats && has_kill;
            let quad_op_follows_inside =
                quad_op_follows || last_need > Some(index) || repeats && last_need == Some(index);
            for inner in stmt.bodies_mut() {
                self.body(inner, is_killed_inside, quad_op_follows_inside, function, module);
            }
            for expr in stmt.exprs_mut().into_iter().filter(|_| may_be_killed) {
                expr.rewrite(&mut |part| {
                    if let Op::Call(callee, _) = &mut part.op
                        && self.loops.functions.contains(callee)
                    {
                        *callee = self.version_for_killed(*callee, module);
                    }
                });
            }
            match &mut stmt.kind {
                StmtKind::Loop { label, body: inner, .. } if repeats && is_killed_inside => {
                    let way_out = (quad_op_follows_inside && exits(inner, *label)).then_some(*label);
                    let iterations = function.temporary(Type::U32);
                    body.push(StmtKind::Assign(iterations.clone(), Expr::u32(0)).at(at));
                    inner.splice(..0, count_iteration(iterations, way_out, function, at));
                }
                // The loop limit is no fault in a killed pixel, whose loop the vote ends.
                StmtKind::Eval(Expr { op: Op::Report { check: Check::LoopLimit, .. }, .. }) if may_be_killed => {
                    stmt = StmtKind::when(query(StageOp::IsKilled, at).not(), vec![stmt]).at(at);
                }
                _ => {}
            }
            body.push(stmt);
            may_be_killed |= has_kill;
        }
    }

    /// The guard needs the invocation and its quad. A free function must keep its signature, and
    /// other stages have no quads, so those get a private copy.
    fn version_for_killed(&mut self, id: Id<Function>, module: &mut Module) -> Id<Function> {
        *self.versions.entry(id).or_insert_with(|| {
            let original = &module.functions[id];
            if original.summary.is_method && !self.in_other_stages.contains(&id) {
                return id;
            }
            let specialized =
                Some(original.specialized.iter().map(|it| format!("{it} ")).collect::<String>() + "after discard");
            module.functions.add(Function { specialized, ..original.clone() })
        })
    }
}

/// Kills the pixel. If its whole quad is killed here, nobody needs a helper.
fn kill(function: &mut Function, at: Location) -> [Stmt; 4] {
    let (count, result) = (function.temporary(Type::U32), function.result);
    // Each pixel that gets here adds 1 within its quad, which is a cluster of 4.
    let sum =
        GroupOp::call(GroupKind::SubgroupClustered, Some(Fold::Add), vec![Expr::u32(1), Expr::u32(4)], Type::U32, at);
    [
        StmtKind::Assign(count.clone(), sum).at(at),
        end_if(count.compare(Binary::Eq, Expr::u32(4)), result, at),
        perform(StageOp::Kill, at),
        StmtKind::when(query(StageOp::IsTerminated, at), vec![leave(result, at)]).at(at),
    ]
}

/// The start of each iteration of a guarded loop. If the vote finds only killed pixels there, they
/// take the `way_out`, or end if there is none.
fn count_iteration(iterations: Expr, way_out: Option<Label>, function: &mut Function, at: Location) -> [Stmt; 2] {
    let has_live_neighbour = function.temporary(Type::BOOL);
    let vote = GroupOp::call(GroupKind::QuadAny, None, vec![query(StageOp::IsKilled, at).not()], Type::BOOL, at);
    let leave_if_alone = match way_out {
        Some(label) => StmtKind::when(has_live_neighbour.clone().not(), vec![StmtKind::Exit(label).at(at)]).at(at),
        None => end_if(has_live_neighbour.clone().not(), function.result, at),
    };
    let asking = vec![StmtKind::Assign(has_live_neighbour, vote).at(at), leave_if_alone];
    let is_due = iterations.clone().binary(Binary::Rem, Expr::u32(VOTE_INTERVAL)).compare(Binary::Eq, Expr::u32(0));
    [
        StmtKind::Assign(iterations.clone(), iterations.binary(Binary::Add, Expr::u32(1))).at(at),
        StmtKind::when(is_due, asking).at(at),
    ]
}
