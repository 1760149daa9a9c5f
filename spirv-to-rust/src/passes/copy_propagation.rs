//! Replaces a temporary that is a copy of a variable by the variable, if that doesn't change before
//! the last use. A variable that is a copy of a temporary gives the temporary its name instead.
//!
//! - Needs: `Phase::Declared`, and `Local::mutable` up to date.
//! - Leaves: locals that nothing reads any more.
//! - Order: before `nest`, which moves only what is used once, whereas a load often has several uses.
//!   It runs again in a function that `struct_literals` has changed.

use crate::ir::{Body, Expr, Function, Id, Local, Module, Op, Stmt, StmtKind, Type};
use std::collections::HashMap;

pub fn run(function: &mut Function, module: &Module) {
    let mut timeline = Timeline {
        module,
        clock: 0,
        declared: vec![0; function.locals.len()],
        last_use: vec![0; function.locals.len()],
        writes: HashMap::new(),
        loops: Vec::new(),
    };
    timeline.body(&function.body);
    let mut body = std::mem::take(&mut function.body);
    timeline.substitute(&mut body, &mut HashMap::new(), function);
    function.body = body;
}

/// When each local is declared, written and last used. Statements are counted in the order of the
/// text, and each takes three ticks. At the first, callees write what they take by reference, so
/// that no other argument can read it. At the second the statement reads, and at the third it writes.
struct Timeline<'a> {
    module: &'a Module,
    clock: usize,
    declared: Vec<usize>,
    /// A use in a loop that the declaration is outside of counts as at the loop's end.
    last_use: Vec<usize>,
    /// The times at which each local is written, in order. `None` stands for all globals.
    writes: HashMap<Option<Id<Local>>, Vec<usize>>,
    /// When each open loop started, and the locals from outside that it uses.
    loops: Vec<(usize, Vec<Id<Local>>)>,
}

impl Timeline<'_> {
    fn body(&mut self, body: &[Stmt]) {
        for stmt in body {
            self.clock += 3;
            let now = self.clock;
            for expr in stmt.exprs() {
                expr.walk(&mut |part| self.note(part));
            }
            self.note_callees_writes(stmt);
            match &stmt.kind {
                StmtKind::Let(local, _) => self.declared[local.index()] = now,
                // Rust borrows a vector or a matrix to write an element, and the index can't read it.
                StmtKind::Assign(place, _) => {
                    let time = if indexes_by_borrow(place) { now } else { now + 1 };
                    self.writes.entry(place.root().as_local()).or_default().push(time);
                }
                StmtKind::Loop { .. } => self.loops.push((now, Vec::new())),
                _ => {}
            }
            stmt.bodies().into_iter().for_each(|inner| self.body(inner));
            if let StmtKind::Loop { .. } = stmt.kind {
                for local in self.loops.pop().into_iter().flat_map(|(_, locals)| locals) {
                    self.last_use[local.index()] = self.clock + 1;
                }
            }
        }
    }

    fn note(&mut self, expr: &Expr) {
        for local in self.module.passed_by_ref(expr) {
            self.writes.entry(Some(local)).or_default().push(self.clock - 1);
        }
        if let Op::Local(local) = expr.op {
            self.last_use[local.index()] = self.clock;
            let outermost = self.loops.partition_point(|&(start, _)| start < self.declared[local.index()]);
            if let Some((_, locals)) = self.loops.get_mut(outermost) {
                locals.push(local);
            }
        }
    }

    /// A callee writes globals after its own arguments are read, but in no order with the statement's other operands.
    fn note_callees_writes(&mut self, stmt: &Stmt) {
        let writes = |expr: &Expr| matches!(expr.op, Op::Call(..) | Op::Ray(_)) && self.module.effects(&expr.op).writes;
        let exprs = stmt.exprs();
        if exprs.iter().any(|expr| expr.any(&writes)) {
            let has_index = matches!(&stmt.kind, StmtKind::Assign(place, _) if place.is_indexed());
            let is_operand = has_index || exprs.iter().flat_map(|expr| &expr.args).any(|arg| arg.any(&writes));
            self.writes.entry(None).or_default().push(self.clock + usize::from(!is_operand));
        }
    }

    fn substitute(&self, body: &mut Body, copies: &mut HashMap<Id<Local>, Expr>, function: &mut Function) {
        body.retain_mut(|stmt| {
            for expr in stmt.exprs_mut() {
                expr.rewrite(&mut |part| {
                    if let Some(original) = part.as_local().and_then(|local| copies.get(&local)) {
                        *part = original.clone();
                    }
                });
            }
            stmt.bodies_mut().into_iter().for_each(|inner| self.substitute(inner, copies, function));
            let StmtKind::Let(id, value) = &mut stmt.kind else { return true };
            let is_copy = !function.locals[*id].mutable
                && self.stays_the_same(value, *id)
                && (function.locals[*id].source_name.is_empty() || pass_on_name(*id, value, function));
            if is_copy {
                copies.insert(*id, value.take());
            }
            !is_copy
        });
    }

    /// Whether `value` is cheap, and the same at each use of `copy` as where that is declared.
    fn stays_the_same(&self, value: &Expr, copy: Id<Local>) -> bool {
        let variable = match value.op {
            Op::Literal(_) | Op::Constant(_) => return true,
            Op::Global(global) if self.module.globals[global].space.is_bound() => return true,
            Op::Part(_) => return self.stays_the_same(&value.args[0], copy),
            Op::Global(_) | Op::Local(_) => value.as_local(),
            _ => return false,
        };
        let writes = self.writes.get(&variable).map_or(&[][..], Vec::as_slice);
        let next = writes.get(writes.partition_point(|&time| time <= self.declared[copy.index()]));
        next.is_none_or(|&time| time > self.last_use[copy.index()])
    }
}

/// Moves the variable's name to `value`, if that is a temporary that never changes.
fn pass_on_name(variable: Id<Local>, value: &Expr, function: &mut Function) -> bool {
    let is_free = |id: &Id<Local>| {
        function.locals[*id].source_name.is_empty() && !function.locals[*id].mutable && !function.params.contains(id)
    };
    let Some(temporary) = value.as_local().filter(is_free) else { return false };
    function.locals[temporary].source_name = std::mem::take(&mut function.locals[variable].source_name);
    true
}

/// Whether the place has a run-time index and lies in a vector or a matrix. Rust then borrows the
/// variable mutably before it evaluates the index.
pub fn indexes_by_borrow(place: &Expr) -> bool {
    let is_in_vector_or_matrix =
        |step: &Expr| step.args.first().is_some_and(|whole| matches!(whole.ty, Type::Vector(..) | Type::Matrix { .. }));
    place.is_indexed() && place.any(&is_in_vector_or_matrix)
}
