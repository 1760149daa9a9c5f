//! Finds the locals that need a shadow. Most are plainly set before they are read, and need none.

use super::{is_aggregate, is_data, sources};
use crate::ir::{Function, Id, Local, Module, Op, Stmt, StmtKind};
use std::collections::{BTreeSet, HashMap};

pub fn find(function: &Function, has_shadow_params: bool, module: &Module) -> BTreeSet<Id<Local>> {
    let mut survey = Survey {
        module,
        is_set: function.locals.values().map(|local| !local.is_variable).collect(),
        pending: if has_shadow_params { function.params.clone() } else { Vec::new() },
        copied_to: HashMap::new(),
    };
    survey.body(&function.body);

    let Survey { mut pending, copied_to, .. } = survey;
    let mut maybe_unset = BTreeSet::new();
    while let Some(id) = pending.pop() {
        let local = &function.locals[id];
        // Without a parameter for the shadow, the caller couldn't learn what is unset.
        if is_data(local.ty, module) && (has_shadow_params || !local.by_ref) && maybe_unset.insert(id) {
            pending.extend(copied_to.get(&id).into_iter().flatten());
        }
    }
    maybe_unset
}

struct Survey<'a> {
    module: &'a Module,
    /// For each local, whether every way to here assigns it as a whole.
    is_set: Vec<bool>,
    /// The locals that may be unset for another reason than a copy from one that is.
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
            expr.walk(&mut |part| self.pending.extend(part.as_local().filter(|local| !self.is_set[local.index()])));
        }
        match &stmt.kind {
            StmtKind::Assign(place, value) => {
                if let Some(target) = place.root().as_local() {
                    sources(value, &mut |source| match source.op {
                        Op::Local(local) => self.copied_to.entry(local).or_default().push(target),
                        Op::Call(_) if is_aggregate(source.ty, self.module) => self.pending.push(target),
                        _ => {}
                    });
                }
                place.as_local().into_iter().collect()
            }
            StmtKind::If { then, otherwise, .. } => &self.body(then) & &self.body(otherwise),
            _ => {
                stmt.bodies().into_iter().for_each(|inner| drop(self.body(inner)));
                BTreeSet::new()
            }
        }
    }
}
