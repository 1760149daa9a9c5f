//! The rules for a function's statements: scopes, jumps, types, and what its summary and its locals say of them.

use super::{Verdict, dump, operations};
use crate::ir::{
    Effects, Expr, Function, GroupScope, Id, Label, Local, Module, Op, Phase, StageEffect, Stmt, StmtKind, Type,
    walk_stmts,
};
use std::collections::HashSet;

pub fn check(function: &Function, module: &Module) -> Verdict {
    if function.left_out.is_some() {
        require!(function.body.is_empty(), "a function that is left out has a body");
        return Ok(());
    }
    let params: HashSet<_> = function.params.iter().copied().collect();
    require!(params.len() == function.params.len(), "a local is a parameter twice");
    require!(
        function.locals.iter().all(|(id, local)| !local.by_ref || params.contains(&id)),
        "a local that is no parameter is `by_ref`"
    );
    let (labels, open, exited) = Default::default();
    let mut checker = Checker { function, module, declared: params.clone(), in_scope: params, labels, open, exited };
    let falls_off = checker.body(&function.body)?;
    require!(!falls_off || function.result == Type::Void, "the function may end without a result");
    if module.phase >= Phase::Prepared {
        mutability(function, module)?;
    }
    Ok(())
}

fn mutability(function: &Function, module: &Module) -> Verdict {
    let mut is_immutable = None;
    walk_stmts(&function.body, &mut |stmt| {
        module.written(stmt, &mut |local| {
            is_immutable = is_immutable.or((!function.locals[local].mutable).then_some(local))
        });
    });
    is_immutable.map_or(Ok(()), |local| Err(format!("local {local:?} is written, but isn't `mutable`")))
}

struct Checker<'a> {
    function: &'a Function,
    module: &'a Module,
    declared: HashSet<Id<Local>>,
    in_scope: HashSet<Id<Local>>,
    labels: HashSet<Label>,
    /// The statements around the current one, and whether each is a loop.
    open: Vec<(Label, bool)>,
    exited: HashSet<Label>,
}

impl Checker<'_> {
    /// Says whether control may reach the end of the body.
    fn body(&mut self, body: &[Stmt]) -> Verdict<bool> {
        let mut falls_off = true;
        for stmt in body {
            for expr in stmt.exprs() {
                self.expr(expr)?;
            }
            falls_off &= self.stmt(stmt)?;
        }
        for stmt in body {
            if let StmtKind::Let(local, _) = stmt.kind {
                self.in_scope.remove(&local);
            }
        }
        Ok(falls_off)
    }

    /// Says whether control may go on with the next statement.
    fn stmt(&mut self, stmt: &Stmt) -> Verdict<bool> {
        let (function, phase) = (self.function, self.module.phase);
        match &stmt.kind {
            StmtKind::Let(local, value) => {
                require!(phase >= Phase::Declared, "there is a `let` in {phase:?}");
                require!(self.declared.insert(*local), "local {local:?} is declared twice");
                self.in_scope.insert(*local);
                self.has_type(value, function.locals[*local].ty)?;
            }
            StmtKind::Assign(place, value) => {
                let is_writable = match place.root().op {
                    Op::Local(_) => true,
                    Op::Global(id) => {
                        self.is_summarized(Effects::WRITES)?;
                        self.module.globals[id].space.is_per_invocation()
                    }
                    _ => false,
                };
                require!(is_writable, "`{}` can't be assigned to", self.show(place));
                self.has_type(value, place.ty)?;
            }
            StmtKind::Eval(_) => {}
            StmtKind::If { condition, then, otherwise } => {
                self.has_type(condition, Type::BOOL)?;
                return Ok(self.body(then)? | self.body(otherwise)?);
            }
            StmtKind::Switch { selector, cases, .. } => {
                let Type::Scalar(scalar) = selector.ty else { return Err("a selector is no scalar".into()) };
                let mut seen = HashSet::new();
                let mut values = cases.iter().flat_map(|case| &case.values);
                let are_distinct = values.all(|&value| scalar.truncate(value) == value && seen.insert(value));
                require!(scalar.is_integer() && are_distinct, "the cases don't fit the selector");
                return stmt.bodies().into_iter().try_fold(false, |any, arm| Ok(any | self.body(arm)?));
            }
            StmtKind::Loop { label, condition, body } => {
                if let Some(condition) = condition {
                    require!(phase == Phase::Raised, "a loop has a condition in {phase:?}");
                    self.has_type(condition, Type::BOOL)?;
                }
                self.labeled(*label, true, body)?;
                return Ok(condition.is_some() || self.exited.contains(label));
            }
            StmtKind::Block { label, body } => {
                return Ok(self.labeled(*label, false, body)? || self.exited.contains(label));
            }
            StmtKind::Exit(label) => {
                require!(self.open.iter().any(|open| open.0 == *label), "`exit L{}` is outside its target", label.0);
                self.exited.insert(*label);
            }
            StmtKind::Continue(label) => {
                require!(self.open.contains(&(*label, true)), "`continue L{}` is outside its loop", label.0);
            }
            StmtKind::Return(Some(value)) => self.has_type(value, function.result)?,
            StmtKind::Return(None) => require!(function.result == Type::Void, "a `return` lacks the result"),
        }
        Ok(!stmt.is_jump())
    }

    fn labeled(&mut self, label: Label, is_loop: bool, body: &[Stmt]) -> Verdict<bool> {
        require!(self.labels.insert(label), "two statements have the label L{}", label.0);
        self.open.push((label, is_loop));
        let falls_off = self.body(body)?;
        self.open.pop();
        Ok(falls_off)
    }

    /// Says whether the expression changes anything.
    fn expr(&self, expr: &Expr) -> Verdict<bool> {
        let (function, module) = (self.function, self.module);
        let changing =
            expr.args.iter().try_fold(0, |count, arg| Ok::<_, String>(count + u32::from(self.expr(arg)?)))?;
        let own = operations::check(expr, function, module).and_then(|()| {
            require!(changing <= 1 || function.lanes.is_some(), "the order of its operands' effects is open");
            self.fits_function(&expr.op)
        });
        own.map_err(|problem| format!("in `{}`, {problem}", self.show(expr)))?;
        Ok(changing > 0 || module.effects(&expr.op).writes || module.passed_by_ref(expr).next().is_some())
    }

    fn fits_function(&self, op: &Op) -> Verdict {
        let (summary, is_declared) = (&self.function.summary, self.module.phase >= Phase::Declared);
        match op {
            Op::Local(local) => require!(!is_declared || self.in_scope.contains(local), "the local is out of scope"),
            Op::Global(id) => {
                require!(!self.has_summary() || summary.globals.contains(id), "the summary lacks the global")
            }
            Op::Call(id, _) => {
                require!(!self.has_summary() || summary.callees.contains(id), "the summary lacks the callee")
            }
            Op::Stage(op, _) => {
                let terminates = op.properties().effect == StageEffect::Terminates;
                let is_known = summary.is_method && (summary.terminates || !terminates);
                require!(!self.has_summary() || is_known, "the summary lacks the stage operation");
            }
            Op::Group(group) if group.kind.properties().scope != GroupScope::Invocation => {
                let is_known = summary.waits && (summary.tracks_iterations || !group.kind.tracks_iterations());
                require!(!self.has_summary() || is_known, "the summary lacks the group operation");
            }
            Op::CancellationPoint => return Ok(()),
            _ => {}
        }
        self.is_summarized(self.module.effects(op))
    }

    /// A function for gangs only has a copy of its original's summary.
    fn has_summary(&self) -> bool {
        self.module.phase >= Phase::Declared && self.function.lanes.is_none()
    }

    fn is_summarized(&self, effects: Effects) -> Verdict {
        let known = self.function.summary.effects;
        require!(!self.has_summary() || known | effects == known, "the summary lacks some of {effects:?}");
        Ok(())
    }

    fn has_type(&self, expr: &Expr, ty: Type) -> Verdict {
        require!(expr.ty == ty && ty != Type::Void, "`{}` is no {}", self.show(expr), dump::ty(ty, &self.module.types));
        Ok(())
    }

    fn show(&self, expr: &Expr) -> String {
        dump::expr(expr, self.function, self.module)
    }
}
