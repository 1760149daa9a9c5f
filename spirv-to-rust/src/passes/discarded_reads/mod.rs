//! Spares a bad read from being a fault where its value can't matter.
//!
//! glslang loads a whole vector to take `.xyz`, and WGSL guards an index with `select`, which evaluates both
//! sides. So the parts of a read that nothing uses are not checked. Nor are those that only reach one side of a
//! select, or of a branch that only computes: they are read a second time, checked, if that side is chosen.
//!
//! - Needs: each statement to be one instruction of the module, and summaries.
//! - Leaves: `SiteFacts::discarded` on such reads, and the second reads.
//! - Order: after `signatures`, which must see only the source's reads, and before `instrument`, whose checks
//!   would count as uses.

mod arguments;
mod definitions;
mod leaves;

use super::dead_code::count_reads;
use crate::ir::{
    Binary, Body, Builtin, Expr, Function, Id, ImageAction, Local, Location, MemoryOp, Module, Op, SiteFacts, Space,
    Stmt, StmtKind, Type, walk_exprs,
};
use definitions::Definitions;
use leaves::{ALL, Leaves};
use std::collections::{HashMap, HashSet};

/// With more than these, a value counts as needed whatever is chosen. That bounds the code that is added.
const MOST_NEEDS: usize = 4;
const MOST_CONDITIONS: usize = 3;

/// With `is_pedantic`, only a swizzle spares a read.
pub fn run(function: &mut Function, module: &Module, is_pedantic: bool) {
    let mut has_reads = false;
    walk_exprs(&function.body, &mut |expr| has_reads |= is_read(expr, module));
    if !has_reads {
        return;
    }
    let reads = count_reads(function);
    let is_live = |id: Id<Local>| function.locals[id].by_ref || is_pedantic && reads[id.index()] == 0;
    let live = leaves::live(function, &is_live, module);
    let mut body = function.body.clone();
    let definitions = Definitions::of(function, module);
    let (number, needs, added) = (definitions.count(), HashMap::new(), HashMap::new());
    let overwritten = arguments::overwritten(function, module);
    let mut pass = Pass { module, definitions, live, overwritten, follows_selects: !is_pedantic, number, needs, added };
    pass.body(&mut body);
    let mut added = pass.added;
    insert(&mut body, &mut 0, &mut added);
    function.body = body;
}

/// Whether it reads something, and may fault for that alone.
fn is_read(expr: &Expr, module: &Module) -> bool {
    match &expr.op {
        Op::Memory { op, .. } => *op == MemoryOp::Load,
        Op::Image(image) => matches!(image.action, ImageAction::Fetch | ImageAction::Read),
        // A descriptor that is missing is a fault whatever becomes of the value.
        Op::Index { .. } => {
            let is_block = matches!(expr.args[0].op, Op::Global(id) if module.globals[id].space == Space::Uniform { arrayed: true });
            !is_block && !module.types.has_handle(expr.ty)
        }
        _ => false,
    }
}

/// Some leaves of a value matter, if all the conditions have the given values.
#[derive(Clone, PartialEq)]
struct Need {
    leaves: Leaves,
    /// The innermost select's comes last.
    conditions: Vec<(Expr, bool)>,
    /// The number of the statement with the outermost select.
    anchor: usize,
}

fn always(leaves: Leaves) -> Vec<Need> {
    vec![Need { leaves, conditions: Vec::new(), anchor: 0 }]
}

fn add_need(needs: &mut Vec<Need>, mut need: Need) {
    let mut opposite = need.clone();
    opposite.conditions.iter_mut().last().into_iter().for_each(|(_, value)| *value = !*value);
    if let Some(at) = needs.iter().position(|other| *other == opposite && *other != need) {
        // Both sides of a select need it.
        needs.swap_remove(at);
        need.conditions.pop();
        return add_need(needs, need);
    }
    let is_alike = |other: &&mut Need| {
        other.conditions == need.conditions && (other.anchor == need.anchor || need.conditions.is_empty())
    };
    match needs.iter_mut().find(is_alike) {
        Some(other) => other.leaves |= need.leaves,
        None => needs.extend((need.leaves != 0).then_some(need)),
    }
    if needs.len() > MOST_NEEDS {
        *needs = always(needs.iter().fold(0, |leaves, need| leaves | need.leaves));
    }
}

/// Goes through the statements backwards.
struct Pass<'a> {
    module: &'a Module,
    definitions: Definitions<'a>,
    /// For each local, the leaves that matter anywhere.
    live: Vec<Leaves>,
    overwritten: HashSet<Id<Local>>,
    follows_selects: bool,
    /// Of the current statement.
    number: usize,
    /// For each local, the needs of the uses that its next assignment from here back reaches.
    needs: HashMap<Id<Local>, Vec<Need>>,
    /// The second reads, by the statement that they go before.
    added: HashMap<usize, Body>,
}

impl Pass<'_> {
    fn body(&mut self, body: &mut Body) {
        for stmt in body.iter_mut().rev() {
            let is_choice = self.is_choice(stmt);
            match &mut stmt.kind {
                StmtKind::If { condition, then, otherwise } if is_choice => self.arms(condition, then, otherwise),
                _ => stmt.bodies_mut().into_iter().rev().for_each(|inner| self.body(inner)),
            }
            self.number -= 1;
            let (at, assigned) = (stmt.at, stmt.assigned());
            let StmtKind::Assign(place, value) = &mut stmt.kind else {
                stmt.exprs_mut().into_iter().for_each(|expr| self.visit(expr, always(ALL), at));
                continue;
            };
            let uses = assigned.and_then(|local| self.needs.remove(&local));
            let needs = match uses.filter(|_| assigned.is_some_and(|local| self.definitions.is_traceable(local))) {
                _ if assigned.is_some_and(|local| self.overwritten.contains(&local)) => Vec::new(),
                Some(uses) => uses,
                None => always(leaves::of_place(place, &self.live, self.module)),
            };
            self.visit(value, needs, at);
            place.walk(&mut |step| {
                // An index on this side is checked, and so matters.
                step.as_local()
                    .filter(|_| step != place.root())
                    .into_iter()
                    .for_each(|local| drop(self.needs.insert(local, always(ALL))));
            });
        }
    }

    /// Whether it is a branch that only computes values, as glslang's `?:` is unless both sides are trivial.
    fn is_choice(&self, stmt: &Stmt) -> bool {
        let StmtKind::If { condition, .. } = &stmt.kind else { return false };
        let mut only_computes = self.follows_selects && self.module.is_speculatable(condition);
        walk_exprs(std::slice::from_ref(stmt), &mut |expr| only_computes &= !self.module.effects(&expr.op).writes);
        only_computes
    }

    /// What an arm needs from before the branch, it needs only if it is taken.
    fn arms(&mut self, condition: &Expr, then: &mut Body, otherwise: &mut Body) {
        let after = std::mem::take(&mut self.needs);
        let arms = [(otherwise, false), (then, true)].map(|(arm, value)| {
            self.body(arm);
            (std::mem::take(&mut self.needs), value)
        });
        self.needs = after;
        for (needs, value) in arms {
            for (local, need) in needs.into_iter().flat_map(|(local, all)| all.into_iter().map(move |it| (local, it))) {
                let guarded = Need { conditions: vec![(condition.clone(), value)], anchor: self.number - 1, ..need };
                add_need(self.needs.entry(local).or_default(), if need.conditions.is_empty() { guarded } else { need });
            }
        }
    }

    fn visit(&mut self, expr: &mut Expr, needs: Vec<Need>, at: Location) {
        if let Some(local) = expr.as_local() {
            let known = self.needs.entry(local).or_default();
            return needs.into_iter().for_each(|need| add_need(known, need));
        }
        for position in 0..expr.args.len() {
            let mut own = Vec::new();
            match leaves::of_operand(expr, position, ALL, self.module) {
                None => own = always(ALL),
                Some(_) => {
                    for need in &needs {
                        let leaves = leaves::of_operand(expr, position, need.leaves, self.module).unwrap_or(ALL);
                        self.chosen(expr, position, Need { leaves, ..need.clone() }, &mut own);
                    }
                }
            }
            self.visit(&mut expr.args[position], own, at);
        }
        if is_read(expr, self.module) {
            self.spare(expr, needs, at);
        }
    }

    /// Adds the need of an operand to `out`, with the condition on which the operation takes that operand.
    fn chosen(&self, operation: &Expr, position: usize, need: Need, out: &mut Vec<Need>) {
        let value = match operation.op {
            _ if position == 0 || !self.follows_selects => None,
            Op::Select | Op::Builtin(Builtin::Select) => Some(position == 1),
            Op::Binary(op @ (Binary::And | Binary::Or)) if operation.ty == Type::BOOL => Some(op == Binary::And),
            _ => None,
        };
        let Some(value) = value.filter(|_| self.module.is_speculatable(&operation.args[0])) else {
            return add_need(out, need);
        };
        let Need { leaves, mut conditions, mut anchor } = need;
        if !(1..MOST_CONDITIONS).contains(&conditions.len()) {
            (conditions, anchor) = (Vec::new(), self.number);
        }
        let condition = &operation.args[0];
        for (component, own) in condition.split().into_iter().enumerate() {
            let leaves = if condition.ty == Type::BOOL { leaves } else { leaves & 1 << component };
            add_need(out, Need { leaves, conditions: [&conditions[..], &[(own, value)]].concat(), anchor });
        }
    }

    /// Keeps a read's checks to the leaves that are always needed, and adds a second read for each other need.
    fn spare(&mut self, read: &mut Expr, needs: Vec<Need>, at: Location) {
        let mut certain = needs.iter().filter(|need| need.conditions.is_empty()).fold(0, |all, need| all | need.leaves);
        let mut seconds = Vec::new();
        for Need { leaves, conditions, anchor } in needs {
            let each = conditions.into_iter().map(|(condition, value)| if value { condition } else { condition.not() });
            let Some(condition) = each.reduce(|all, next| all.binary(Binary::And, next)) else { continue };
            // What a read races with depends on when it is made.
            if matches!(read.op, Op::Index { .. }) || self.definitions.are_in_one_interval(self.number, anchor) {
                seconds.push((anchor, condition, leaves));
            } else if let Some(condition) = self.definitions.earlier(&condition, anchor, self.number) {
                seconds.push((self.number, condition, leaves));
            } else {
                certain |= leaves;
            }
        }
        let first = discarded(read, certain);
        for (before, condition, leaves) in seconds.into_iter().filter(|it| discarded(read, certain | it.2) != first) {
            let mut second = read.clone();
            set_discarded(&mut second, discarded(read, leaves));
            let stmt = StmtKind::when(condition, vec![StmtKind::Eval(second).at(at)]);
            self.added.entry(before).or_default().push(stmt.at(self.definitions.location(before)));
        }
        set_discarded(read, first);
    }
}

/// The `SiteFacts::discarded` of a read of which these leaves matter. Only memory is checked by component.
fn discarded(read: &Expr, leaves: Leaves) -> u8 {
    match (&read.op, read.ty.shape()) {
        (_, Some((_, count))) if leaves & ((1 << count) - 1) == 0 => SiteFacts::ALL_DISCARDED,
        (Op::Memory { .. }, Some((_, count))) => !leaves as u8 & ((1 << count) - 1),
        _ if leaves == 0 => SiteFacts::ALL_DISCARDED,
        _ => 0,
    }
}

fn set_discarded(read: &mut Expr, components: u8) {
    match &mut read.op {
        Op::Memory { at, .. } | Op::Index { at, .. } => at.facts.discarded = components,
        Op::Image(image) => image.at.facts.discarded = components,
        _ => {}
    }
}

fn insert(body: &mut Vec<Stmt>, number: &mut usize, added: &mut HashMap<usize, Body>) {
    for mut stmt in std::mem::take(body) {
        body.extend(added.remove(number).into_iter().flatten().rev());
        *number += 1;
        stmt.bodies_mut().into_iter().for_each(|inner| insert(inner, number, added));
        body.push(stmt);
    }
}
