//! Declares each local in the innermost body that contains all its uses, just before the first.
//!
//! A local that isn't set there starts as zero. If it may carry a value from one iteration to the
//! next, it is declared outside the loop.
//!
//! - Needs: `Phase::Ordered`, and summaries.
//! - Leaves: `Phase::Declared`, and `Local::mutable` up to date.
//! - Order: after the passes that add locals, which then needn't care about scopes.

use super::manager::each_function;
use crate::ir::{Body, Expr, Function, Id, Local, Module, Op, Phase, Stmt, StmtKind, walk_stmts};
use std::collections::{HashMap, HashSet};

pub fn run(module: &mut Module) {
    each_function(module, declare_locals);
    module.phase = Phase::Declared;
}

fn declare_locals(function: &mut Function, module: &Module) {
    drop_zero_initializers(function);
    let mut survey =
        Survey { uses: vec![None; function.locals.len()], scopes: Vec::new(), clock: 0, both_arms: HashSet::new() };
    survey.body(&function.body, None, None);

    let mut declarations: HashMap<Position, Vec<(Id<Local>, bool)>> = HashMap::new();
    let params: HashSet<_> = function.params.iter().collect();
    for (id, local) in function.locals.iter().filter(|(id, _)| !params.contains(id)) {
        let Some(uses) = survey.uses[id.index()] else { continue };
        let is_set_first =
            uses.is_set_there || uses.last_write < uses.first_read && survey.both_arms.contains(&(uses.first, id));
        // A value's definition dominates its uses, so only a variable can outlive an iteration.
        let may_carry = local.is_variable && !local.is_argument && !is_set_first;
        let outside = survey.scopes[uses.first.0].outermost_loop.filter(|_| may_carry);
        declarations.entry(outside.unwrap_or(uses.first)).or_default().push((id, uses.is_set_there));
    }
    let mut body = std::mem::take(&mut function.body);
    insert(&mut body, &mut 0, &declarations, function);
    function.body = body;
    mark_mutable(function, module);
}

/// Sets `Local::mutable`. A pass that adds or removes a write leaves it out of date.
pub fn mark_mutable(function: &mut Function, module: &Module) {
    let locals = &mut function.locals;
    locals.values_mut().for_each(|local| local.mutable = false);
    walk_stmts(&function.body, &mut |stmt| module.written(stmt, &mut |local| locals[local].mutable = true));
}

/// Tint and naga zero every variable at the top of its function, which would keep its declaration there.
fn drop_zero_initializers(function: &mut Function) {
    let mut seen = HashSet::new();
    let mut in_prologue = true;
    function.body.retain(|stmt| {
        let StmtKind::Assign(Expr { op: Op::Local(local), .. }, value) = &stmt.kind else {
            in_prologue = false;
            return true;
        };
        let is_first = seen.insert(*local) && function.locals[*local].is_variable;
        value.walk(&mut |part| seen.extend(part.as_local()));
        // One that has a line is the source's, and a debugger must be able to stop there.
        !(in_prologue && is_first && stmt.at.line == 0 && matches!(value.op, Op::Zero | Op::Literal(0)))
    });
}

/// A body, numbered in the order of a walk, and the index of a statement in it.
type Position = (usize, usize);

#[derive(Clone, Copy)]
struct Uses {
    /// The first statement that uses the local, in the innermost body that holds all uses so far.
    first: Position,
    /// Whether that statement is an assignment to the whole local.
    is_set_there: bool,
    first_read: usize,
    last_write: usize,
}

struct Scope {
    parent: Option<Position>,
    outermost_loop: Option<Position>,
    is_open: bool,
}

struct Survey {
    uses: Vec<Option<Uses>>,
    scopes: Vec<Scope>,
    clock: usize,
    /// The `if`s whose two arms end by setting one local, as `?:` does.
    both_arms: HashSet<(Position, Id<Local>)>,
}

impl Survey {
    fn body(&mut self, body: &[Stmt], parent: Option<Position>, outermost_loop: Option<Position>) {
        let scope = self.scopes.len();
        self.scopes.push(Scope { parent, outermost_loop, is_open: true });
        for (index, stmt) in body.iter().enumerate() {
            let here = (scope, index);
            for expr in stmt.read_exprs() {
                expr.walk(&mut |part| part.as_local().into_iter().for_each(|local| self.note(local, here, false)));
            }
            stmt.assigned().into_iter().for_each(|local| self.note(local, here, true));
            if let StmtKind::If { then, otherwise, .. } = &stmt.kind {
                let [a, b] = [then, otherwise].map(|arm| arm.last().and_then(Stmt::assigned));
                self.both_arms.extend(a.filter(|_| a == b).map(|local| (here, local)));
            }
            let own_loop = matches!(stmt.kind, StmtKind::Loop { .. }).then_some(here);
            stmt.bodies().into_iter().for_each(|inner| self.body(inner, Some(here), outermost_loop.or(own_loop)));
        }
        self.scopes[scope].is_open = false;
    }

    fn note(&mut self, local: Id<Local>, here: Position, is_write: bool) {
        self.clock += 1;
        let new = Uses { first: here, is_set_there: is_write, first_read: usize::MAX, last_write: 0 };
        let uses = self.uses[local.index()].get_or_insert(new);
        while let Scope { is_open: false, parent: Some(parent), .. } = self.scopes[uses.first.0] {
            (uses.first, uses.is_set_there) = (parent, false);
        }
        if is_write {
            uses.last_write = self.clock;
        } else {
            uses.first_read = uses.first_read.min(self.clock);
        }
    }
}

fn insert(
    body: &mut Body,
    scopes: &mut usize,
    declarations: &HashMap<Position, Vec<(Id<Local>, bool)>>,
    function: &Function,
) {
    let scope = *scopes;
    *scopes += 1;
    for (index, mut stmt) in std::mem::take(body).into_iter().enumerate() {
        stmt.bodies_mut().into_iter().for_each(|inner| insert(inner, scopes, declarations, function));
        for &(local, is_set_there) in declarations.get(&(scope, index)).into_iter().flatten() {
            match &mut stmt.kind {
                StmtKind::Assign(_, value) if is_set_there => stmt.kind = StmtKind::Let(local, value.take()),
                _ => body.push(StmtKind::Let(local, Expr::zero(function.locals[local].ty)).at(stmt.at)),
            }
        }
        body.push(stmt);
    }
}
