//! Finds which values may differ between the lanes of a gang, and which writes must spare some lanes.
//!
//! Lanes that a branch or a jump has set aside wait at a [`Point`] until the others get there. A
//! write must be *blended* only if its variable is live where some may be waiting, and a variable
//! is varying only if a write to it is blended or has a varying value. So the counter of a loop that
//! lanes leave one by one stays uniform, unless something reads it afterwards.
//!
//! A function has one version for gangs, in which a parameter is varying if any call makes it so.

use super::liveness::{Liveness, Point, StmtId, Target};
use crate::ir::{BuiltIn, EntryPoint, Expr, Function, Global, Id, Local, Module, Op, Space, Stage, Stmt, StmtKind};
use std::collections::{HashMap, HashSet};

/// How many lanes a gang has at most. The same code is compiled for each width.
const WIDTH: u32 = 32;

pub struct Uniformity<'a> {
    module: &'a Module,
    entry: &'a EntryPoint,
    varying_globals: HashSet<Id<Global>>,
    /// Of the functions that are called in lanes.
    functions: HashMap<Id<Function>, Findings>,
}

#[derive(Default)]
struct Findings {
    varying: HashSet<Id<Local>>,
    result_varies: bool,
    blended: HashSet<StmtId>,
    /// The targets that some lanes may jump to while others stay.
    masked: HashSet<Target>,
}

/// What is known of one function.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    all: &'a Uniformity<'a>,
    own: &'a Findings,
}

impl<'a> Uniformity<'a> {
    /// `functions` are all that the entry point reaches, normalized, callees first.
    pub fn find(entry: &'a EntryPoint, functions: &[(Id<Function>, Function)], module: &'a Module) -> Uniformity<'a> {
        let varies = |global: &Global| match (global.space, global.built_in) {
            (
                _,
                Some(BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups | BuiltIn::NumSubgroups | BuiltIn::SubgroupSize),
            ) => entry.stage != Stage::Compute,
            (space, _) => matches!(space, Space::Input | Space::Output),
        };
        let mut uniformity = Uniformity {
            module,
            entry,
            varying_globals: module.globals.iter().filter(|(_, global)| varies(global)).map(|(id, _)| id).collect(),
            functions: HashMap::from([(entry.function, Findings::default())]),
        };
        let liveness: Vec<_> = functions.iter().map(|(_, function)| Liveness::find(function)).collect();
        // Nothing ever becomes uniform again, so this ends.
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for ((id, function), liveness) in functions.iter().zip(&liveness).rev() {
                if uniformity.runs_in_lanes(*id) {
                    let (all, has_grown) = (&mut uniformity, &mut has_grown);
                    Walker { all, id: *id, function, liveness, frames: Vec::new(), has_grown }.body(&function.body);
                }
            }
        }
        uniformity
    }

    pub fn runs_in_lanes(&self, function: Id<Function>) -> bool {
        self.functions.contains_key(&function)
    }

    pub fn global_varies(&self, global: Id<Global>) -> bool {
        self.varying_globals.contains(&global)
    }

    pub fn of(&self, function: Id<Function>) -> Facts<'_> {
        Facts { all: self, own: &self.functions[&function] }
    }
}

impl<'a> Facts<'a> {
    pub fn module(self) -> &'a Module {
        self.all.module
    }

    pub fn stage(self) -> Stage {
        self.all.entry.stage
    }

    /// Whether the result may differ between lanes, or each lane must have its own effect.
    pub fn varies(self, expr: &Expr) -> bool {
        match &expr.op {
            // A temporary that has been made since the analysis.
            _ if expr.is_varying => true,
            Op::Local(local) => self.local_varies(*local),
            Op::Global(global) => self.all.global_varies(*global),
            Op::Part(_) if self.is_shared_coordinate(expr) => false,
            Op::Call(callee, _) => {
                !self.is_scalar_call(expr) && self.all.functions.get(callee).is_some_and(|callee| callee.result_varies)
            }
            op => self.module().effects(op).is_per_invocation || expr.args.iter().any(|arg| self.varies(arg)),
        }
    }

    /// Whether this is the y or z of an invocation's id, and the workgroup's shape makes it the same
    /// for all neighbours of a gang.
    pub fn is_shared_coordinate(self, expr: &Expr) -> bool {
        let (&Op::Part(axis @ 1..), [Expr { op: Op::Global(global), .. }]) = (&expr.op, &expr.args[..]) else {
            return false;
        };
        let (entry, built_in) = (self.all.entry, self.all.module.globals[*global].built_in);
        let is_id = matches!(built_in, Some(BuiltIn::GlobalInvocationId | BuiltIn::LocalInvocationId));
        is_id && entry.stage == Stage::Compute && !entry.derivative_quads && {
            let (lower, own) = entry.local_size.split_at(axis as usize);
            own[0] == 1 || lower.iter().product::<u32>().is_multiple_of(WIDTH)
        }
    }

    /// Whether one call of the scalar function can stand in for those of all lanes.
    pub fn is_scalar_call(self, call: &Expr) -> bool {
        let Op::Call(callee, _) = call.op else { return false };
        let summary = &self.module().functions[callee].summary;
        !(summary.is_method || summary.effects.writes || summary.effects.is_per_invocation)
            && self.all.module.passed_by_ref(call).next().is_none()
            && !call.args.iter().any(|arg| self.varies(arg))
    }

    pub fn local_varies(self, local: Id<Local>) -> bool {
        self.own.varying.contains(&local)
    }

    pub fn parameter_varies(self, callee: Id<Function>, position: usize) -> bool {
        self.all.of(callee).local_varies(self.all.module.functions[callee].params[position])
    }

    pub fn result_varies(self) -> bool {
        self.own.result_varies
    }

    pub fn is_blended(self, assignment: &Stmt) -> bool {
        self.own.blended.contains(&assignment.into())
    }

    pub fn is_masked(self, target: Target) -> bool {
        self.own.masked.contains(&target)
    }
}

/// A construct around the statement that is being looked at.
struct Frame {
    /// `None` for an arm of a varying branch.
    target: Option<Target>,
    /// Where the lanes that it has set aside may be waiting.
    waiting: Vec<Point>,
}

struct Walker<'a, 'b> {
    all: &'a mut Uniformity<'b>,
    id: Id<Function>,
    function: &'a Function,
    liveness: &'a Liveness<'a>,
    frames: Vec<Frame>,
    has_grown: &'a mut bool,
}

impl Walker<'_, '_> {
    fn facts(&self) -> Facts<'_> {
        self.all.of(self.id)
    }

    /// `change` says whether it has found something new.
    fn note(&mut self, function: Id<Function>, change: impl FnOnce(&mut Findings) -> bool) {
        *self.has_grown |= !self.all.runs_in_lanes(function);
        *self.has_grown |= change(self.all.functions.entry(function).or_default());
    }

    fn make_varying(&mut self, place: &Expr) {
        match place.root().op {
            Op::Local(local) => self.note(self.id, |own| own.varying.insert(local)),
            Op::Global(global) => *self.has_grown |= self.all.varying_globals.insert(global),
            _ => {}
        }
    }

    fn body(&mut self, body: &[Stmt]) {
        body.iter().for_each(|stmt| self.statement(stmt));
    }

    fn inside(&mut self, target: Option<Target>, waiting: Vec<Point>, walk: impl FnOnce(&mut Self)) {
        self.frames.push(Frame { target, waiting });
        walk(self);
        self.frames.pop();
    }

    fn statement(&mut self, stmt: &Stmt) {
        stmt.exprs().into_iter().for_each(|expr| self.call(expr));
        let varies = stmt.exprs().into_iter().any(|expr| self.facts().varies(expr));
        match &stmt.kind {
            StmtKind::Let(local, _) if varies => self.note(self.id, |own| own.varying.insert(*local)),
            StmtKind::Return(_) if varies => self.note(self.id, |own| !std::mem::replace(&mut own.result_varies, true)),
            StmtKind::Assign(place, _) => {
                let is_blended = self.is_live_in_waiting_lanes(place.root());
                if is_blended {
                    self.note(self.id, |own| own.blended.insert(stmt.into()));
                }
                if varies || is_blended {
                    self.make_varying(place);
                }
            }
            StmtKind::If { .. } | StmtKind::Switch { .. } if varies => {
                let arms = stmt.bodies();
                for (index, arm) in arms.iter().enumerate() {
                    let later = (index + 1..arms.len()).map(|later| Point::Arm(stmt.into(), later));
                    let waiting = later.chain((index > 0).then_some(Point::After(stmt.into()))).collect();
                    self.inside(None, waiting, |walker| walker.body(arm));
                }
            }
            StmtKind::Block { label, body } => {
                self.inside(Some(Target::End(*label)), vec![], |walker| walker.body(body))
            }
            StmtKind::Loop { label, body, .. } => self.inside(Some(Target::End(*label)), vec![], |walker| {
                // A jump anywhere in the loop comes before all of the next iteration.
                (0..walker.frames.len()).for_each(|depth| walker.wait_if_masked(depth));
                walker.inside(Some(Target::Head(*label)), vec![], |walker| walker.body(body));
            }),
            _ => match Target::of(stmt) {
                Some(target) => self.jump(target),
                None => stmt.bodies().into_iter().for_each(|arm| self.body(arm)),
            },
        }
    }

    fn jump(&mut self, target: Target) {
        let depth = self.frames.iter().rposition(|frame| frame.target == Some(target)).expect("a jump goes outward");
        let has_mask = |frame: &Frame| frame.target.is_none_or(|inner| self.facts().is_masked(inner));
        if self.frames[depth + 1..].iter().any(has_mask) {
            self.note(self.id, |own| own.masked.insert(target));
            self.wait_if_masked(depth);
        }
    }

    fn wait_if_masked(&mut self, depth: usize) {
        if let Some(target) = self.frames[depth].target.filter(|&target| self.facts().is_masked(target)) {
            self.frames[depth].waiting = vec![Point::At(target)];
        }
    }

    /// Whether a lane that isn't active may read the variable later.
    fn is_live_in_waiting_lanes(&self, variable: &Expr) -> bool {
        let mut waiting = self.frames.iter().flat_map(|frame| &frame.waiting);
        match variable.as_local() {
            Some(local) if self.function.locals[local].by_ref => true,
            Some(local) => waiting.any(|&point| self.liveness.is_live(local, point)),
            None => self.id != self.all.entry.function || waiting.next().is_some(),
        }
    }

    fn call(&mut self, call: &Expr) {
        let Op::Call(id, _) = call.op else { return };
        if self.facts().is_scalar_call(call) {
            return;
        }
        // Nothing new is known of the callee yet, but that it runs in lanes.
        self.note(id, |_| false);
        let callee = &self.all.module.functions[id];
        for (arg, &param) in call.args.iter().zip(&callee.params) {
            if callee.locals[param].by_ref {
                self.make_varying(arg);
            }
            if self.facts().varies(arg) {
                self.note(id, |callee| callee.varying.insert(param));
            }
        }
    }
}
