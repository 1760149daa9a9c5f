//! Gives each group operation its place in structured order, for maximal reconvergence.
//!
//! An invocation's position is the list of the calls and loop iterations around it. Without
//! recursion each has a fixed depth in that list, so entering one overwrites all that is deeper and
//! nothing needs to be undone on the way out.
//!
//! - Needs: `waits` and `tracks_iterations` of the summaries, which `terminate` leaves right, and each
//!   call in a statement of its own.
//! - Leaves: `Phase::Ordered`, with a `Progress` before each call that leads to a group operation, and
//!   in each loop around one that tracks iterations.
//! - Order: after every pass that adds a group operation or copies a function, since steps are unique.

use crate::ir::{
    Body, Check, Expr, GroupKind, GroupOp, Location, Module, Op, Phase, Step, Stmt, StmtKind, Type, walk_exprs,
};

pub fn run(module: &mut Module) {
    let mut pass = Pass { depths: vec![0; module.functions.len()], order: 0 };
    for id in module.callees_first.clone().into_iter().rev() {
        if module.functions[id].summary.waits {
            let mut body = std::mem::take(&mut module.functions[id].body);
            pass.body(&mut body, pass.depths[id.index()], module);
            module.functions[id].body = body;
        }
    }
    module.phase = Phase::Ordered;
}

struct Pass {
    /// The depth at which each function starts: below the deepest of its calls.
    depths: Vec<u32>,
    order: u32,
}

impl Pass {
    fn placed(&mut self, step: Step, depth: u32) -> Step {
        self.order += 1;
        Step { depth, order: self.order, ..step }
    }

    fn progress(&mut self, depth: u32, at: Location) -> Stmt {
        let op =
            GroupOp { kind: GroupKind::Progress, fold: None, step: self.placed(Step { at, ..Step::default() }, depth) };
        StmtKind::Eval(Expr::new(Op::Group(op), vec![], Type::Void)).at(at)
    }

    fn body(&mut self, body: &mut Body, depth: u32, module: &Module) {
        for mut stmt in std::mem::take(body) {
            let at = stmt.at;
            for expr in stmt.exprs_mut() {
                expr.rewrite(&mut |part| match &mut part.op {
                    Op::Group(group) => group.step = self.placed(group.step, depth),
                    Op::Call(callee, _) if module.functions[*callee].summary.waits => {
                        body.push(self.progress(depth, at));
                        self.depths[callee.index()] = self.depths[callee.index()].max(depth + 1);
                    }
                    _ => {}
                });
            }
            match &mut stmt.kind {
                StmtKind::Loop { body: inner, .. } if tracks_iterations(inner, module) => {
                    let progress = self.progress(depth, at);
                    self.body(inner, depth + 1, module);
                    inner.insert(0, progress);
                }
                _ => stmt.bodies_mut().into_iter().for_each(|inner| self.body(inner, depth, module)),
            }
            body.push(stmt);
        }
    }
}

fn tracks_iterations(body: &Body, module: &Module) -> bool {
    // These checks ask in which iteration each invocation has come to a barrier or to a matrix.
    let counts_all = [Check::NonUniformBarrier, Check::NonUniformMatrix].iter().any(|it| module.checks.contains(it));
    let mut waits = false;
    walk_exprs(body, &mut |expr| match &expr.op {
        Op::Group(group) => waits |= group.kind.tracks_iterations() || counts_all,
        Op::Call(callee, _) => {
            let summary = &module.functions[*callee].summary;
            waits |= summary.tracks_iterations || summary.waits && counts_all;
        }
        _ => {}
    });
    waits
}
