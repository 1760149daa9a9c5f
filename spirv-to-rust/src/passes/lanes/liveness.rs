//! Which variables an invocation may still read, at each place where lanes can wait for others.

use crate::ir::{Expr, Function, Id, Label, Local, Stmt, StmtKind};
use std::collections::{BTreeSet, HashMap};

/// Where a jump goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    /// Of a block or a loop.
    End(Label),
    /// The next iteration of a loop.
    Head(Label),
}

impl Target {
    pub fn of(stmt: &Stmt) -> Option<Target> {
        match stmt.kind {
            StmtKind::Exit(label) => Some(Target::End(label)),
            StmtKind::Continue(label) => Some(Target::Head(label)),
            _ => None,
        }
    }
}

/// Tells apart the statements of a function that is no longer changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StmtId(*const Stmt);

impl From<&Stmt> for StmtId {
    fn from(stmt: &Stmt) -> StmtId {
        StmtId(stmt)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Point {
    At(Target),
    /// The start of an arm of an `if` or a `switch`.
    Arm(StmtId, usize),
    /// Where its arms rejoin.
    After(StmtId),
}

/// Only mutable locals are tracked: nothing overwrites the others.
type Live = BTreeSet<Id<Local>>;

pub struct Liveness<'a> {
    function: &'a Function,
    live: HashMap<Point, Live>,
    has_grown: bool,
}

impl<'a> Liveness<'a> {
    pub fn find(function: &'a Function) -> Liveness<'a> {
        let mut liveness = Liveness { function, live: HashMap::new(), has_grown: true };
        while std::mem::take(&mut liveness.has_grown) {
            liveness.body(&function.body, Live::new());
        }
        liveness
    }

    pub fn is_live(&self, local: Id<Local>, point: Point) -> bool {
        self.live[&point].contains(&local)
    }

    /// What is live before the body, given what is live after it.
    fn body(&mut self, body: &[Stmt], after: Live) -> Live {
        body.iter().rev().fold(after, |after, stmt| self.statement(stmt, after))
    }

    fn statement(&mut self, stmt: &Stmt, mut live: Live) -> Live {
        let mut read = stmt.exprs();
        match &stmt.kind {
            StmtKind::Let(local, _) => _ = live.remove(local),
            StmtKind::Assign(place, _) => {
                live.retain(|&local| Some(local) != place.as_local());
                read.remove(0);
                let steps = std::iter::successors(Some(place), |step| step.args.first());
                read.extend(steps.filter_map(|step| step.args.get(1)));
            }
            StmtKind::Exit(_) | StmtKind::Continue(_) => {
                live = Target::of(stmt).map(|target| self.at(target)).unwrap_or_default();
            }
            StmtKind::Block { label, body } => {
                self.live.insert(Point::At(Target::End(*label)), live.clone());
                live = self.body(body, live);
            }
            StmtKind::Loop { label, body, .. } => {
                self.live.insert(Point::At(Target::End(*label)), live);
                let assumed = self.at(Target::Head(*label));
                live = self.body(body, assumed.clone());
                self.has_grown |= live != assumed;
                self.live.insert(Point::At(Target::Head(*label)), live.clone());
            }
            StmtKind::If { .. } | StmtKind::Switch { .. } => {
                let after = std::mem::take(&mut live);
                for (index, arm) in stmt.bodies().into_iter().enumerate() {
                    let before = self.body(arm, after.clone());
                    live.extend(&before);
                    self.live.insert(Point::Arm(stmt.into(), index), before);
                }
                self.live.insert(Point::After(stmt.into()), after);
            }
            StmtKind::Eval(_) | StmtKind::Return(_) => {}
        }
        let mut note = |part: &Expr| live.extend(part.as_local().filter(|&local| self.function.locals[local].mutable));
        read.into_iter().for_each(|expr| expr.walk(&mut note));
        live
    }

    fn at(&self, target: Target) -> Live {
        self.live.get(&Point::At(target)).cloned().unwrap_or_default()
    }
}
