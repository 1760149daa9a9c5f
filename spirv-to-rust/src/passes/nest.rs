//! Moves each temporary that is used once into its use, so that expressions nest as in the source.
//!
//! - Needs: `Phase::Declared`.
//! - Leaves: statements of several operations, whose operands may still be evaluated in any order.
//! - Order: after all passes that need one operation a statement. The lazy form runs only when the
//!   module is raised, since lanes can't skip an operand.

use super::copy_propagation::indexes_by_borrow;
use super::dead_code::count_reads;
use crate::ir::{Binary, Body, Expr, Function, Id, Local, Module, Op, Scalar, Stmt, StmtKind};
use std::collections::HashMap;

/// Deeper expressions are hard to read, and compilers recurse on them.
const DEEPEST: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Laziness {
    Eager,
    /// Also turns an `if` that only chooses a value into an expression.
    Lazy,
}

pub fn run(function: &mut Function, module: &Module, laziness: Laziness) {
    let mut nester = Nester {
        module,
        laziness,
        reads: count_reads(function),
        writes: count_writes(function, module),
        is_named: function.locals.values().map(|local| !local.source_name.is_empty()).collect(),
        last_write: vec![0; function.locals.len()],
        last_effect: 0,
        clock: 0,
    };
    nester.body(&mut function.body);
}

fn count_writes(function: &Function, module: &Module) -> Vec<usize> {
    let mut writes = vec![0; function.locals.len()];
    crate::ir::walk_stmts(&function.body, &mut |stmt| module.written(stmt, &mut |local| writes[local.index()] += 1));
    writes
}

struct Nester<'a> {
    module: &'a Module,
    laziness: Laziness,
    reads: Vec<usize>,
    writes: Vec<usize>,
    is_named: Vec<bool>,
    last_write: Vec<usize>,
    last_effect: usize,
    clock: usize,
}

/// The statements of a body that come before the current one.
#[derive(Default)]
struct Earlier {
    /// `None` marks the gap that a moved temporary has left. The last one is never a gap.
    stmts: Vec<Option<Stmt>>,
    /// The temporaries that may still move, each with its index and the time of its evaluation.
    movable: HashMap<Id<Local>, (usize, usize)>,
}

impl Earlier {
    fn value(&self, index: usize) -> Option<&Expr> {
        match &self.stmts.get(index)?.as_ref()?.kind {
            StmtKind::Let(_, value) => Some(value),
            _ => None,
        }
    }

    fn take(&mut self, local: Id<Local>) -> Option<Expr> {
        let (index, _) = self.movable.remove(&local)?;
        let StmtKind::Let(_, value) = self.stmts[index].take()?.kind else { return None };
        while let Some(None) = self.stmts.last() {
            self.stmts.pop();
        }
        Some(value)
    }
}

/// What the operations around an operand forbid it to do.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// It might not be evaluated.
    is_optional: bool,
    /// Rust has borrowed the invocation there, so no method can be called.
    is_borrowed: bool,
    depth: usize,
}

impl Nester<'_> {
    fn body(&mut self, body: &mut Body) {
        let mut earlier = Earlier::default();
        for mut stmt in std::mem::take(body) {
            self.fill(&mut stmt, &mut earlier);
            stmt.bodies_mut().into_iter().for_each(|inner| self.body(inner));
            if self.laziness == Laziness::Lazy && self.recover_choice(&mut stmt, &mut earlier) {
                self.fill(&mut stmt, &mut earlier);
            }
            if let StmtKind::Let(local, _) = stmt.kind
                && (self.reads[local.index()], self.writes[local.index()], self.is_named[local.index()])
                    == (1, 0, false)
            {
                earlier.movable.insert(local, (earlier.stmts.len(), self.clock));
            }
            earlier.stmts.push(Some(stmt));
        }
        body.extend(earlier.stmts.into_iter().flatten());
    }

    /// Moves temporaries into the statement's own expressions, and notes what it changes.
    fn fill(&mut self, stmt: &mut Stmt, earlier: &mut Earlier) {
        let module = self.module;
        self.clock += 1;
        // No other operand may read what Rust borrows mutably.
        stmt.exprs().into_iter().for_each(|expr| {
            expr.walk(&mut |part| {
                module.passed_by_ref(part).for_each(|local| self.last_write[local.index()] = self.clock)
            })
        });
        if matches!(&stmt.kind, StmtKind::Assign(place, _) if indexes_by_borrow(place)) {
            self.note_writes(stmt);
        }
        let is_assignment = matches!(stmt.kind, StmtKind::Assign(..));
        // Values without effects move in first. One with an effect moves only if it is then the statement
        // just before, since it would otherwise run after code that followed it.
        let has_effect = stmt.exprs().into_iter().any(|expr| expr.args.iter().any(|arg| module.changes_anything(arg)));
        for (position, expr) in stmt.exprs_mut().into_iter().enumerate() {
            let is_place = is_assignment && position == 0;
            self.move_in(expr, Slot { is_borrowed: is_place, ..Slot::default() }, earlier, None, has_effect);
        }
        if let Some(&Some(Stmt { kind: StmtKind::Let(local, _), .. })) = earlier.stmts.last()
            && earlier.movable.contains_key(&local)
            && earlier.value(earlier.stmts.len() - 1).is_some_and(|value| self.is_order_free(stmt, local, value))
            && let Some(expr) = stmt.exprs_mut().pop()
        {
            self.move_in(expr, Slot::default(), earlier, Some(local), false);
        }
        self.note_writes(stmt);
    }

    fn note_writes(&mut self, stmt: &Stmt) {
        self.module.written(stmt, &mut |local| self.last_write[local.index()] = self.clock);
        let writes_global = matches!(&stmt.kind, StmtKind::Assign(place, _) if place.root().as_local().is_none());
        if writes_global || stmt.exprs().into_iter().any(|expr| expr.any(&|part| self.module.effects(&part.op).writes))
        {
            self.last_effect = self.clock;
        }
    }

    /// Moves in the temporary `only` if that is given, and else all that change nothing. If an operand
    /// of the statement `has_effect`, no value that reads state moves in.
    fn move_in(&self, expr: &mut Expr, slot: Slot, earlier: &mut Earlier, only: Option<Id<Local>>, has_effect: bool) {
        let Some(local) = expr.as_local() else {
            for position in 0..expr.args.len() {
                let slot = Slot {
                    is_optional: slot.is_optional || position > 0 && is_lazy(&expr.op),
                    is_borrowed: slot.is_borrowed || self.borrows_invocation(expr),
                    depth: slot.depth + 1,
                };
                self.move_in(&mut expr.args[position], slot, earlier, only, has_effect);
            }
            return;
        };
        let Some((value, time)) =
            earlier.movable.get(&local).and_then(|&(index, time)| Some((earlier.value(index)?, time)))
        else {
            return;
        };
        let changes = self.module.changes_anything(value);
        let is_stale = |part: &Expr| match part.as_local() {
            Some(local) => self.last_write[local.index()] > time,
            None => (self.last_effect > time || has_effect) && self.module.effects(&part.op).reads,
        };
        let fits = if changes { only == Some(local) } else { only.is_none() }
            && !value.any(&is_stale)
            && (!slot.is_optional || self.module.is_speculatable(value))
            && (!slot.is_borrowed || !self.module.calls_method(value))
            && slot.depth + depth(value) <= DEEPEST;
        if let Some(value) = fits.then(|| earlier.take(local)).flatten() {
            *expr = value;
        }
    }

    /// Whether the generated Rust holds a borrow of the invocation while it evaluates the operands.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn borrows_invocation(&self, expr: &Expr) -> bool {
        match &expr.op {
            Op::Call(callee, _) => {
                self.module.functions[*callee].summary.is_method || expr.args.iter().any(|arg| arg.ty.is_handle())
            }
            // Operators compare all but the primitive types by reference.
            Op::Binary(op) => op.is_comparison() && !expr.args[0].ty.scalar().is_some_and(Scalar::is_primitive),
            Op::Index { .. } | Op::Memory { .. } | Op::Image(_) | Op::Stage(..) | Op::Report { .. } => true,
            Op::Ray(_) => true,
            Op::Checked(_) => false,
            Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::LoopLimit(_) => false,
            Op::Part(_) | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend | Op::Builtin(_) => false,
            Op::Negate | Op::Not | Op::Select | Op::Conditional | Op::Convert | Op::Bitcast => false,
            Op::Workgroup | Op::Device | Op::Combine | Op::ImageOf | Op::MemoryBarrier(_) | Op::Group(_) => false,
            Op::WriteToReadOnly { .. }
            | Op::Print { .. }
            | Op::Cover(_)
            | Op::Trace(..)
            | Op::CancellationPoint
            | Op::Lanes(_) => false,
        }
    }

    /// Whether `value` can replace `local` in `stmt` whatever order the other operands are evaluated in.
    fn is_order_free(&self, stmt: &Stmt, local: Id<Local>, value: &Expr) -> bool {
        let mut by_ref = Vec::new();
        value.walk(&mut |part| by_ref.extend(self.module.passed_by_ref(part)));
        let is_inert = |expr: &Expr| {
            self.module.is_speculatable(expr)
                && !expr.any(&|part| {
                    self.module.effects(&part.op).reads || part.as_local().is_some_and(|read| by_ref.contains(&read))
                })
        };
        let mut exprs = stmt.exprs();
        let Some(mut expr) = exprs.pop() else { return false };
        while expr.as_local() != Some(local) {
            let (around, beside): (Vec<&Expr>, Vec<&Expr>) = expr.args.iter().partition(|arg| arg.mentions(local));
            match around[..] {
                [inner] if beside.into_iter().all(is_inert) => expr = inner,
                _ => return false,
            }
        }
        exprs.iter().all(|place| !place.is_indexed())
    }

    /// Turns `let x = 0; if c { x = a } else { x = b }` into `let x = if c { a } else { b }`.
    fn recover_choice(&mut self, stmt: &mut Stmt, earlier: &mut Earlier) -> bool {
        let StmtKind::If { condition, then, otherwise } = &mut stmt.kind else { return false };
        let ([Stmt { kind: StmtKind::Assign(first, a), .. }], [Stmt { kind: StmtKind::Assign(second, b), .. }]) =
            (&mut then[..], &mut otherwise[..])
        else {
            return false;
        };
        let Some(local) = first.as_local().filter(|local| first == second && !self.is_named[local.index()]) else {
            return false;
        };
        let is_fit =
            |expr: &Expr| !expr.mentions(local) && !self.module.changes_anything(expr) && depth(expr) < DEEPEST;
        let is_declared_before = match earlier.stmts.last() {
            Some(Some(Stmt { kind: StmtKind::Let(declared, value), .. })) => {
                *declared == local && matches!(value.op, Op::Zero | Op::Literal(_))
            }
            _ => false,
        };
        if !(is_declared_before && is_fit(condition) && is_fit(a) && is_fit(b)) {
            return false;
        }
        let value = self.choice_expression(condition.take(), a.take(), b.take());
        stmt.kind = StmtKind::Let(local, value);
        self.writes[local.index()] -= 2;
        earlier.stmts.pop();
        while let Some(None) = earlier.stmts.last() {
            earlier.stmts.pop();
        }
        // The condition's temporary was read twice if it was also a result.
        if let Some(Some(Stmt { kind: StmtKind::Let(previous, _), .. })) = earlier.stmts.last()
            && (self.reads[previous.index()], self.writes[previous.index()], self.is_named[previous.index()])
                == (1, 0, false)
        {
            earlier.movable.entry(*previous).or_insert((earlier.stmts.len() - 1, self.clock));
        }
        true
    }

    fn choice_expression(&mut self, condition: Expr, a: Expr, b: Expr) -> Expr {
        // Whether an arm that is evaluated only `when` that holds is sure to have this value.
        let is_always = |arm: &Expr, value: bool, when: &Expr| {
            *arm == Expr::bool(value) || *arm == if value { when.clone() } else { when.clone().not() }
        };
        let opposite = condition.clone().not();
        let (op, left, right, dropped) = match () {
            () if is_always(&b, false, &opposite) => (Binary::AndThen, condition, a, b),
            () if is_always(&a, true, &condition) => (Binary::OrElse, condition, b, a),
            () if is_always(&b, true, &opposite) => (Binary::OrElse, opposite, a, b),
            () if is_always(&a, false, &condition) => (Binary::AndThen, opposite, b, a),
            () => {
                let ty = a.ty;
                return Expr::new(Op::Conditional, vec![condition, a, b], ty);
            }
        };
        dropped.walk(&mut |part| part.as_local().into_iter().for_each(|local| self.reads[local.index()] -= 1));
        left.binary(op, right)
    }
}

/// Whether operands after the first might not be evaluated.
#[deny(clippy::wildcard_enum_match_arm)]
fn is_lazy(op: &Op) -> bool {
    match op {
        Op::Select | Op::Conditional | Op::Binary(Binary::AndThen | Binary::OrElse) | Op::Lanes(_) => true,
        Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::LoopLimit(_) => false,
        Op::Part(_) | Op::Index { .. } | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend => false,
        Op::Negate | Op::Not | Op::Binary(_) | Op::Convert | Op::Bitcast | Op::Builtin(_) | Op::Call(..) => false,
        Op::Memory { .. } | Op::Workgroup | Op::Device | Op::MemoryBarrier(_) | Op::Group(_) | Op::Stage(..) => false,
        Op::Image(_) | Op::Combine | Op::ImageOf | Op::CancellationPoint => false,
        Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } | Op::Cover(_) | Op::Checked(_) => false,
        Op::Trace(..) | Op::Ray(_) => false,
    }
}

fn depth(expr: &Expr) -> usize {
    1 + expr.args.iter().map(depth).max().unwrap_or(0)
}
