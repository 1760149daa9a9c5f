//! Finds the locals that need a shadow. Most are plainly set before they are read, and need none.

use super::{Context, Origin, inactive_lanes, is_data};
use crate::ir::{Expr, Function, Id, Local, Module, Op, Stmt, StmtKind};
use std::collections::{BTreeSet, HashMap};

/// `starts_undefined` says which locals are undefined until they are written.
pub fn find(
    function: &Function,
    has_shadow_params: bool,
    starts_undefined: &dyn Fn(Id<Local>) -> bool,
    module: &Module,
    context: &Context,
) -> BTreeSet<Id<Local>> {
    let mut survey = Survey {
        module,
        context,
        is_set: function.locals.ids().map(|id| !starts_undefined(id)).collect(),
        pending: if has_shadow_params { function.params.clone() } else { Vec::new() },
        copied_to: HashMap::new(),
    };
    survey.body(&function.body);

    let Survey { mut pending, copied_to, .. } = survey;
    let mut found = BTreeSet::new();
    while let Some(id) = pending.pop() {
        let local = &function.locals[id];
        // Without a parameter for the shadow, the caller couldn't learn what is undefined.
        if is_data(local.ty, module) && (has_shadow_params || !local.by_ref) && found.insert(id) {
            pending.extend(copied_to.get(&id).into_iter().flatten());
        }
    }
    found
}

struct Survey<'a> {
    module: &'a Module,
    context: &'a Context,
    /// For each local, whether every way to here assigns it as a whole.
    is_set: Vec<bool>,
    /// The locals that may be undefined for another reason than a copy from one that is.
    pending: Vec<Id<Local>>,
    copied_to: HashMap<Id<Local>, Vec<Id<Local>>>,
}

impl Survey<'_> {
    /// Gives the locals that are set at the body's end, and leaves `is_set` as it was at its start.
    fn body(&mut self, body: &[Stmt]) -> BTreeSet<Id<Local>> {
        let mut set_here = BTreeSet::new();
        for stmt in body {
            let newly_set: Vec<_> = self.stmt(stmt).into_iter().filter(|local| !self.is_set[local.index()]).collect();
            newly_set.iter().for_each(|local| self.is_set[local.index()] = true);
            set_here.extend(newly_set);
        }
        set_here.iter().for_each(|local| self.is_set[local.index()] = false);
        set_here
    }

    /// Gives the locals that the statement sets for sure.
    fn stmt(&mut self, stmt: &Stmt) -> BTreeSet<Id<Local>> {
        for expr in stmt.read_exprs() {
            expr.walk(&mut |part| {
                self.pending.extend(part.as_local().filter(|local| !self.is_set[local.index()]));
                if self.context.origin == Origin::InactiveLane && matches!(part.op, Op::Call(..)) {
                    self.module.passed_by_ref(part).for_each(|target| self.flow(part, target));
                }
            });
        }
        match &stmt.kind {
            StmtKind::Assign(place, value) => {
                place.root().as_local().into_iter().for_each(|target| self.flow(value, target));
                place.as_local().into_iter().collect()
            }
            StmtKind::If { condition, then, otherwise } => {
                if self.context.origin == Origin::InactiveLane {
                    let chosen = inactive_lanes::chosen_by(stmt, self.module);
                    chosen.into_iter().flatten().for_each(|target| self.flow(condition, target));
                }
                &self.body(then) & &self.body(otherwise)
            }
            _ => {
                stmt.bodies().into_iter().for_each(|inner| drop(self.body(inner)));
                BTreeSet::new()
            }
        }
    }

    /// Notes that `target` may get the undefined parts of `value`.
    fn flow(&mut self, value: &Expr, target: Id<Local>) {
        let context = self.context;
        context.sources(value, &mut |source| match source.op {
            Op::Local(local) => self.copied_to.entry(local).or_default().push(target),
            Op::Global(global) if context.globals.contains_key(&global) => self.pending.push(target),
            Op::Group(_) if context.origin == Origin::InactiveLane && inactive_lanes::reads_one_lane(&source.op) => {
                self.pending.push(target)
            }
            Op::Call(callee, _) if context.producers.contains(&callee) => self.pending.push(target),
            Op::Call(..) if context.origin == Origin::Local && context.returns_shadow(source.ty, self.module) => {
                self.pending.push(target)
            }
            Op::Call(..) if source.ty == crate::ir::Type::Void || context.returns_shadow(source.ty, self.module) => {
                source.args.iter().for_each(|argument| self.flow(argument, target))
            }
            _ => {}
        });
    }
}
