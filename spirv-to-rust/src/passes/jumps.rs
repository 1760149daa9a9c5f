//! Removes the jumps and labels that structured statements make needless.
//!
//! - Needs: nothing, except that `recover_loop_conditions` is for `Phase::Raised`.
//! - Leaves: no jump to where control would go anyway, and no block that nothing exits.
//! - Order: first, since lowering ends every block of the module with a jump, and later passes see
//!   more in plain `if`s. It runs again after simplifications, which empty some arms.

use crate::ir::{Body, Expr, Function, Label, Stmt, StmtKind, Type, exits, rewrite_bodies};
use std::collections::{HashMap, HashSet};

pub fn tidy(function: &mut Function) {
    let end = (function.result == Type::Void).then_some(Jump::Return);
    Tidier::default().body(&mut function.body, end);
}

/// Makes a `while` of each loop that starts by testing whether to leave.
pub fn recover_loop_conditions(function: &mut Function) {
    rewrite_bodies(&mut function.body, &mut |body| {
        for stmt in body {
            if let StmtKind::Loop { label, condition, body } = &mut stmt.kind {
                *condition = take_loop_test(*label, body);
            }
        }
    });
}

/// Removes a loop's leading `if !test { break }`, and gives the test.
fn take_loop_test(label: Label, body: &mut Body) -> Option<Expr> {
    let StmtKind::If { condition, then, otherwise } = &mut body.first_mut()?.kind else { return None };
    let (test, rest) = match (is_exit(then, label), is_exit(otherwise, label)) {
        (true, _) => (condition.take().not(), std::mem::take(otherwise)),
        (_, true) => (condition.take(), std::mem::take(then)),
        _ => return None,
    };
    body.splice(..1, rest);
    Some(test)
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Exit(Label),
    Continue(Label),
    Return,
}

#[derive(Default)]
struct Tidier {
    /// For a block whose end is at once followed by a jump, that jump.
    shortcuts: HashMap<Label, Jump>,
    used: HashSet<Label>,
}

impl Tidier {
    /// `next` is a jump that means the same as falling off the end of the body.
    fn body(&mut self, body: &mut Body, mut next: Option<Jump>) {
        let mut reversed = Vec::with_capacity(body.len());
        while let Some(mut stmt) = body.pop() {
            let jump = match stmt.kind {
                StmtKind::Exit(label) => self.shortcuts.get(&label).copied().unwrap_or(Jump::Exit(label)),
                StmtKind::Continue(label) => Jump::Continue(label),
                StmtKind::Return(None) => Jump::Return,
                _ => {
                    let before = reversed.len();
                    self.compound(stmt, next, &mut reversed);
                    next = next.filter(|_| reversed.len() == before);
                    continue;
                }
            };
            if next.replace(jump) != Some(jump) {
                stmt.kind = match jump {
                    Jump::Exit(label) => StmtKind::Exit(label),
                    Jump::Continue(label) => StmtKind::Continue(label),
                    Jump::Return => StmtKind::Return(None),
                };
                if let Jump::Exit(label) = jump {
                    self.used.insert(label);
                }
                reversed.push(stmt);
            }
        }
        body.extend(reversed.into_iter().rev());
    }

    fn compound(&mut self, mut stmt: Stmt, next: Option<Jump>, reversed: &mut Body) {
        match &mut stmt.kind {
            StmtKind::Loop { label, body, .. } => self.body(body, Some(Jump::Continue(*label))),
            StmtKind::Block { label, body } => {
                let label = *label;
                self.shortcuts.extend(next.map(|jump| (label, jump)));
                self.body(body, next.or(Some(Jump::Exit(label))));
                // What comes before the first way out needn't be inside.
                let first =
                    self.used.contains(&label).then(|| body.chunks(1).position(|stmt| exits(stmt, label))).flatten();
                let mut leading: Body = body.drain(..first.unwrap_or(body.len())).collect();
                leading.extend(take_guarded(label, body));
                if let Some(first) = body.first() {
                    stmt.at = first.at;
                    reversed.push(stmt);
                }
                return reversed.extend(leading.into_iter().rev());
            }
            StmtKind::If { condition, then, otherwise } => {
                self.body(then, next);
                self.body(otherwise, next);
                if then.is_empty() && !otherwise.is_empty() {
                    std::mem::swap(then, otherwise);
                    *condition = condition.take().not();
                }
            }
            _ => stmt.bodies_mut().into_iter().for_each(|body| self.body(body, next)),
        }
        reversed.push(stmt);
    }
}

/// Turns a block's body `if test { break } rest` into `if !test { rest }`, if nothing else leaves it.
fn take_guarded(label: Label, body: &mut Body) -> Option<Stmt> {
    let (first, rest) = body.split_first_mut()?;
    let StmtKind::If { condition, then, otherwise } = &mut first.kind else { return None };
    let is_guard = is_exit(then, label) && otherwise.is_empty() && !exits(rest, label);
    let (test, at) = (is_guard.then(|| condition.take().not())?, first.at);
    Some(StmtKind::when(test, body.drain(..).skip(1).collect()).at(at))
}

fn is_exit(body: &Body, label: Label) -> bool {
    matches!(body[..], [Stmt { kind: StmtKind::Exit(target), .. }] if target == label)
}
