//! Marks the atomic loads and stores that *hand nothing over*, and so need a barrier as plain accesses do.
//!
//! Atomics never race, so the memory model can't tell a forgotten barrier from a flag, a lock or a
//! compare-and-swap loop. Their use does. In doubt an atomic stays unmarked, and is never reported.
//! - A store hands something over if it follows a memory barrier, or a look at its own variable.
//! - A load does if a memory barrier follows it, if it decides when its loop ends or what an atomic on its
//!   variable does, or if it only ever steers branches.

use crate::ir::{
    Atomic, Expr, Function, GroupKind, Id, ImageAction, Label, Local, Location, MemoryOp, Module, Op, Stmt, StmtKind,
    rewrite_exprs, walk_stmts,
};
use crate::passes::dead_code::count_reads;
use std::collections::HashSet;

pub fn run(function: &mut Function, module: &Module) {
    rewrite_exprs(&mut function.body, &mut spell_as_load);
    let mut order = Vec::new();
    list(&function.body, &mut Vec::new(), &mut order);
    let (reads, mut marked) = (count_reads(function), HashSet::new());
    let is_used = |stmt: &Stmt| stmt.assigned().is_some_and(|result| reads[result.index()] > 0);
    for (index, (stmt, loops)) in order.iter().enumerate() {
        let Some((atomic, variable, at)) = atomic_of(stmt) else { continue };
        let needs_barrier = match (atomic, stmt.assigned()) {
            (Some(Atomic::Load), Some(result)) => {
                let after: Vec<_> = until_barrier(order[index..].iter()).collect();
                // A memory barrier just before a control barrier belongs to that.
                let end = after.iter().rposition(|stmt| !is_fence(stmt)).unwrap_or(0);
                !after[..end].iter().copied().any(is_fence) && is_result(result, variable, loops, function, module)
            }
            (Some(Atomic::Exchange), _) if !is_used(stmt) => !until_barrier(order[..index].iter().rev())
                .any(|earlier| is_fence(earlier) || is_used(earlier) && steers(earlier, variable, stmt, function)),
            _ => false,
        };
        marked.extend(needs_barrier.then_some(at.word));
    }
    rewrite_exprs(&mut function.body, &mut |expr| {
        let at = match &mut expr.op {
            Op::Memory { op: MemoryOp::Atomic(_), at, .. } => at,
            Op::Image(image) => &mut image.at,
            _ => return,
        };
        at.facts.needs_barrier = marked.contains(&at.word);
    });
}

/// Languages without an atomic load add or `or` a zero.
fn spell_as_load(expr: &mut Expr) {
    let is_zero = expr.ty.is_integer() && expr.args.last().is_some_and(|operand| operand.as_literal() == Some(0));
    let atomic = match &mut expr.op {
        Op::Memory { op: MemoryOp::Atomic(atomic), .. } => atomic,
        Op::Image(image) => match &mut image.action {
            ImageAction::Atomic(atomic) => atomic,
            _ => return,
        },
        _ => return,
    };
    if is_zero && matches!(atomic, Atomic::Add | Atomic::Sub | Atomic::Or | Atomic::Xor) {
        *atomic = Atomic::Load;
    }
}

/// A statement, and the loops around it.
type Listed<'a> = (&'a Stmt, Vec<Label>);

fn list<'a>(body: &'a [Stmt], loops: &mut Vec<Label>, order: &mut Vec<Listed<'a>>) {
    for stmt in body {
        order.push((stmt, loops.clone()));
        let own = if let StmtKind::Loop { label, .. } = stmt.kind { Some(label) } else { None };
        loops.extend(own);
        stmt.bodies().into_iter().for_each(|inner| list(inner, loops, order));
        loops.pop_if(|last| Some(*last) == own);
    }
}

fn until_barrier<'a>(order: impl Iterator<Item = &'a Listed<'a>>) -> impl Iterator<Item = &'a Stmt> {
    let is_barrier = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Eval(Expr { op: Op::Group(group), .. }) if group.kind == GroupKind::Barrier);
    order.map(|(stmt, _)| *stmt).take_while(move |stmt| !is_barrier(stmt))
}

fn is_fence(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Eval(Expr { op: Op::MemoryBarrier(_), .. }))
}

/// Whether it is an image, and the index of its path or its use.
type Variable = (bool, usize);

/// The atomic that a statement is, which is `None` for a compare-and-exchange.
fn atomic_of(stmt: &Stmt) -> Option<(Option<Atomic>, Variable, Location)> {
    match &stmt.exprs().pop()?.op {
        Op::Memory { op: MemoryOp::Atomic(atomic), path, at } => Some((Some(*atomic), (false, path.index()), *at)),
        Op::Memory { op: MemoryOp::CompareExchange, path, at } => Some((None, (false, path.index()), *at)),
        Op::Image(image) => match image.action {
            ImageAction::Atomic(atomic) => Some((Some(atomic), (true, image.image.index()), image.at)),
            ImageAction::CompareExchange => Some((None, (true, image.image.index()), image.at)),
            _ => None,
        },
        _ => None,
    }
}

/// The locals that a value flows into, and with `through_branches` also those whose assignments it decides.
fn influenced(result: Id<Local>, through_branches: bool, function: &Function) -> HashSet<Id<Local>> {
    let mut found = HashSet::from([result]);
    loop {
        let count = found.len();
        walk_stmts(&function.body, &mut |stmt| match &stmt.kind {
            StmtKind::Assign(place, value) if mentions(value, &found) => found.extend(place.root().as_local()),
            StmtKind::If { condition, .. } if through_branches && mentions(condition, &found) => {
                walk_stmts(std::slice::from_ref(stmt), &mut |inner| found.extend(inner.assigned()));
            }
            _ => {}
        });
        if found.len() == count {
            return found;
        }
    }
}

fn mentions(expr: &Expr, locals: &HashSet<Id<Local>>) -> bool {
    expr.any(&|part| part.as_local().is_some_and(|local| locals.contains(&local)))
}

/// Whether any statement that `test` accepts runs only if a condition on `locals` says so.
fn decides(locals: &HashSet<Id<Local>>, function: &Function, test: &dyn Fn(&Stmt) -> bool) -> bool {
    let mut found = false;
    walk_stmts(&function.body, &mut |stmt| {
        if let StmtKind::If { condition, .. } | StmtKind::Switch { selector: condition, .. } = &stmt.kind
            && mentions(condition, locals)
        {
            walk_stmts(std::slice::from_ref(stmt), &mut |inner| found |= test(inner));
        }
    });
    found
}

/// Whether `earlier` is an atomic on `variable` whose result decides if `store` is reached.
fn steers(earlier: &Stmt, variable: Variable, store: &Stmt, function: &Function) -> bool {
    let (Some(result), Some((_, own, _))) = (earlier.assigned(), atomic_of(earlier)) else { return false };
    let is_on_the_way = |stmt: &Stmt| std::ptr::eq(stmt, store) || stmt.is_jump();
    own == variable && decides(&influenced(result, true, function), function, &is_on_the_way)
}

/// Whether what a load of `variable` gives, within `loops`, is a result that is stored or passed on.
fn is_result(result: Id<Local>, variable: Variable, loops: &[Label], function: &Function, module: &Module) -> bool {
    let leaves_loop = |stmt: &Stmt| match stmt.kind {
        StmtKind::Exit(label) => loops.contains(&label),
        StmtKind::Return(_) => !loops.is_empty(),
        _ => false,
    };
    if decides(&influenced(result, true, function), function, &leaves_loop) {
        return false;
    }
    let (values, mut is_stored, mut is_handed_on) = (influenced(result, false, function), false, false);
    walk_stmts(&function.body, &mut |stmt| {
        if stmt.exprs().into_iter().any(|expr| mentions(expr, &values)) && stmt.assigned() != Some(result) {
            let goes_to_global = matches!(&stmt.kind, StmtKind::Assign(place, _) if place.root().as_local().is_none());
            let writes = |expr: &Expr| !matches!(expr.op, Op::Group(_)) && module.effects(&expr.op).writes;
            is_stored |= goes_to_global || stmt.exprs().into_iter().any(|expr| expr.any(&writes));
            is_handed_on |= matches!(stmt.kind, StmtKind::Return(_))
                || atomic_of(stmt).is_some_and(|(atomic, own, _)| own == variable && atomic != Some(Atomic::Load));
        }
    });
    is_stored && !is_handed_on
}
