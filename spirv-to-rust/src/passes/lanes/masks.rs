//! Replaces varying control flow by masks.
//!
//! Each arm of a varying branch, and each block, loop or iteration that lanes leave at different
//! times, is a *region* with a mask of its own. A jump removes its lanes from the masks of the
//! regions that it leaves. They are still in the masks further out, so they rejoin by themselves.
//!
//! Nothing that could be noticed runs with an empty mask: a region is left as soon as its mask is empty.

use super::cost;
use super::liveness::Target;
use super::uniformity::Facts;
use super::widen::{Widened, Widener, any, complement};
use crate::ir::{
    Binary, Body, Builtin, Case, Expr, Function, InLanes, Label, LaneOp, Local, Location, Op, Stmt, StmtKind, Type,
    exits, free_label, walk_stmts,
};

/// An arm up to this cost runs without asking whether any lane wants it: a branch that can't be
/// predicted costs more.
const UNGUARDED_COST: usize = 14;

/// The version of a normalized function for gangs. `widened` has the versions of its callees.
pub fn run(source: &Function, facts: Facts, widened: &Widened) -> Function {
    let lanes = Some(InLanes { result_varies: facts.result_varies(), is_inlined: false });
    let mut function = Function { body: Body::new(), lanes, ..source.clone() };
    for id in function.locals.ids() {
        function.locals[id].is_varying = facts.local_varies(id);
    }
    let mask = new_mask(&mut function);
    function.params.extend(mask.as_local());
    let widener = Widener {
        facts,
        widened,
        function,
        mask,
        at: source.at,
        free_label: free_label(&source.body),
        out: Body::new(),
    };
    let mut masker = Masker { widener, frames: Vec::new() };
    let body = masker.body(&source.body);
    Function { body, ..masker.widener.function }
}

fn new_mask(function: &mut Function) -> Expr {
    let id =
        function.locals.add(Local { source_name: "active".into(), is_varying: true, ..Local::temporary(Type::BOOL) });
    function.local(id)
}

/// A construct around the statement that is being rewritten.
struct Frame {
    /// `None` for an arm of a varying branch.
    target: Option<Target>,
    region: Option<Region>,
}

struct Region {
    mask: Expr,
    /// Of the block or the loop whose end is the region's.
    end: Label,
    /// Its mask has lost lanes since it was last tested.
    may_be_empty: bool,
}

struct Masker<'a> {
    widener: Widener<'a>,
    frames: Vec<Frame>,
}

impl Masker<'_> {
    fn push(&mut self, kind: StmtKind) {
        self.widener.push(kind);
    }

    /// What `write` pushes.
    fn collect(&mut self, write: impl FnOnce(&mut Self)) -> Body {
        let (outer, at) = (std::mem::take(&mut self.widener.out), self.widener.at);
        write(self);
        self.widener.at = at;
        std::mem::replace(&mut self.widener.out, outer)
    }

    fn body(&mut self, body: &[Stmt]) -> Body {
        self.collect(|masker| {
            for stmt in body {
                masker.widener.at = stmt.at;
                masker.statement(stmt);
                masker.leave_if_empty();
            }
        })
    }

    fn statement(&mut self, stmt: &Stmt) {
        let facts = self.widener.facts;
        match &stmt.kind {
            StmtKind::Let(local, value) => {
                let value = self.widener.value_as(value, facts.local_varies(*local));
                self.push(StmtKind::Let(*local, value));
            }
            StmtKind::Assign(place, value) => self.widener.assign(place, value, facts.is_blended(stmt)),
            StmtKind::Eval(value) => self.widener.evaluate(value),
            StmtKind::Return(value) => {
                let value = value.as_ref().map(|value| self.widener.value_as(value, facts.result_varies()));
                self.push(StmtKind::Return(value));
            }
            StmtKind::If { condition, then, otherwise } if facts.varies(condition) => {
                let condition = self.widener.value(condition);
                if otherwise.is_empty() {
                    return self.arm(condition, then);
                }
                let condition = self.widener.snapshot(condition);
                self.arm(condition.clone(), then);
                self.arm(complement(condition), otherwise);
            }
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.widener.value(condition);
                let (then, otherwise) = (self.body(then), self.body(otherwise));
                self.push(StmtKind::If { condition, then, otherwise });
            }
            StmtKind::Switch { selector, cases, default } if facts.varies(selector) => {
                self.varying_switch(selector, cases, default);
            }
            StmtKind::Switch { selector, cases, default } => {
                let selector = self.widener.value(selector);
                let cases = cases.iter().map(|case| Case { values: case.values.clone(), body: self.body(&case.body) });
                let (cases, default) = (cases.collect(), self.body(default));
                self.push(StmtKind::Switch { selector, cases, default });
            }
            StmtKind::Block { label, body } => {
                let body = self.around(Target::End(*label), *label, |masker| masker.body(body));
                self.block(*label, body);
            }
            StmtKind::Loop { label, body, .. } => {
                let body = self.around(Target::End(*label), *label, |masker| masker.iteration(*label, body));
                self.push(StmtKind::Loop { label: *label, condition: None, body });
            }
            StmtKind::Exit(label) => self.jump(Target::End(*label), stmt),
            StmtKind::Continue(label) => self.jump(Target::Head(*label), stmt),
        }
    }

    /// Declares a region with these lanes.
    fn region(&mut self, lanes: Expr, end: Label) -> Region {
        let mask = new_mask(&mut self.widener.function);
        self.push(StmtKind::Let(mask.as_local().expect("a mask is a local"), lanes));
        Region { mask, end, may_be_empty: false }
    }

    fn inside(&mut self, frame: Frame, rewrite: impl FnOnce(&mut Self) -> Body) -> Body {
        let outer = self.widener.mask.clone();
        if let Some(region) = &frame.region {
            self.widener.mask = region.mask.clone();
        }
        self.frames.push(frame);
        let body = rewrite(self);
        self.frames.pop();
        self.widener.mask = outer;
        body
    }

    /// Rewrites what a jump to `target` leaves.
    fn around(&mut self, target: Target, end: Label, rewrite: impl FnOnce(&mut Self) -> Body) -> Body {
        let region = self.widener.facts.is_masked(target).then(|| self.region(self.widener.mask.clone(), end));
        self.inside(Frame { target: Some(target), region }, rewrite)
    }

    fn iteration(&mut self, label: Label, body: &[Stmt]) -> Body {
        self.collect(|masker| {
            let end = masker.widener.new_label();
            let body = masker.around(Target::Head(label), end, |masker| masker.body(body));
            masker.block(end, body);
            masker.leave_if_empty();
        })
    }

    /// Pushes the body, in a block if it needs one.
    fn block(&mut self, label: Label, mut body: Body) {
        drop_final_exits(&mut body, label);
        if exits(&body, label) {
            self.push(StmtKind::Block { label, body })
        } else {
            self.widener.out.append(&mut body)
        }
    }

    fn arm(&mut self, condition: Expr, body: &[Stmt]) {
        if body.is_empty() {
            return;
        }
        let end = self.widener.new_label();
        let region = self.region(self.widener.mask.clone().binary(Binary::And, condition), end);
        let any = any(&region.mask);
        let rewritten = self.inside(Frame { target: None, region: Some(region) }, |masker| masker.body(body));
        if self.is_speculatable(body) && cost::of_body(body) <= UNGUARDED_COST {
            return self.block(end, rewritten);
        }
        let guarded = self.collect(|masker| masker.block(end, rewritten));
        self.push(StmtKind::when(any, guarded));
    }

    /// Whether the body may run for no lane at all.
    fn is_speculatable(&self, body: &[Stmt]) -> bool {
        let (module, mut is_speculatable) = (self.widener.facts.module(), true);
        walk_stmts(body, &mut |stmt| {
            is_speculatable &= !matches!(stmt.kind, StmtKind::Loop { .. })
                && stmt.exprs().into_iter().all(|expr| module.is_speculatable(expr));
        });
        is_speculatable
    }

    fn varying_switch(&mut self, selector: &Expr, cases: &[Case], default: &[Stmt]) {
        let selector = self.widener.value(selector);
        let selector = self.widener.snapshot(selector);
        let mut matched: Option<Expr> = None;
        for case in cases {
            let mut chosen: Option<Expr> = None;
            for &bits in &case.values {
                let value = Expr::new(Op::Literal(bits), vec![], selector.ty).broadcast();
                let equal = Expr::builtin(Builtin::Equal, vec![selector.clone(), value], Type::BOOL).varying();
                chosen = Some(self.either(chosen, equal));
            }
            if let Some(chosen) = chosen {
                matched = Some(self.either(matched, chosen.clone()));
                self.arm(chosen, &case.body);
            }
        }
        self.arm(matched.map_or_else(|| Expr::bool(true).broadcast(), complement), default);
    }

    fn either(&mut self, first: Option<Expr>, second: Expr) -> Expr {
        self.widener.snapshot(first.map_or(second.clone(), |first| first.binary(Binary::Or, second)))
    }

    fn jump(&mut self, target: Target, stmt: &Stmt) {
        let depth = self.frames.iter().rposition(|frame| frame.target == Some(target)).expect("a jump goes outward");
        let mut regions = self.frames[depth..].iter_mut().rev().filter_map(|frame| frame.region.as_mut());
        let Some(innermost) = regions.next() else { return self.widener.push(stmt.kind.clone()) };
        for region in regions {
            let rest = region.mask.clone().binary(Binary::And, complement(innermost.mask.clone()));
            self.widener.push(StmtKind::Assign(region.mask.clone(), rest));
            self.widener.function.locals[region.mask.as_local().expect("a mask is a local")].mutable = true;
            region.may_be_empty = true;
        }
        self.widener.push(StmtKind::Exit(innermost.end));
    }

    fn leave_if_empty(&mut self) {
        let Some(region) = self.frames.iter_mut().rev().find_map(|frame| frame.region.as_mut()) else { return };
        if std::mem::take(&mut region.may_be_empty) {
            let leave = StmtKind::Exit(region.end).at(Location::default());
            self.widener.push(StmtKind::when(any(&region.mask).not(), vec![leave]));
        }
    }
}

/// Removes the jumps to a block's end that stand at its end.
fn drop_final_exits(body: &mut Body, label: Label) {
    let Some(last) = body.last_mut() else { return };
    let is_needless = match &mut last.kind {
        StmtKind::Exit(target) => *target == label,
        StmtKind::If { condition, then, otherwise } => {
            drop_final_exits(then, label);
            drop_final_exits(otherwise, label);
            let tests_mask = matches!(&condition.args[..], [test] if test.op == Op::Lanes(LaneOp::Any));
            tests_mask && then.is_empty() && otherwise.is_empty()
        }
        _ => false,
    };
    if is_needless {
        body.pop();
    }
}
