//! Which scalars of a value can matter.

use super::is_read;
use crate::ir::{Expr, Function, Id, Local, Module, Op, StmtKind, Type, Types, walk_stmts};
use std::collections::{BTreeSet, HashMap};

/// A bit for each *leaf* of a value, which is a scalar in it. A value with more leaves than bits has only
/// "none" and "some".
pub type Leaves = u64;

pub const ALL: Leaves = u64::MAX;

fn count(ty: Type, types: &Types) -> Option<u32> {
    let count = match ty {
        _ if types.has_handle(ty) || types.is_unsized(ty) || types.bytes(ty) > 8 * u64::from(Leaves::BITS) => None,
        Type::Scalar(_) => Some(1),
        Type::Struct(id) => types.structs[id].fields.iter().map(|field| count(field.ty, types)).sum(),
        _ => types.elements(ty).and_then(|(element, length)| count(element, types)?.checked_mul(length?)),
    };
    count.filter(|&count| count <= Leaves::BITS)
}

/// Where the leaves of a part start among those of the whole, and the bits of as many leaves as it has.
fn span(whole: Type, index: u32, types: &Types) -> Option<(u32, Leaves)> {
    count(whole, types)?;
    let size = |index| count(types.part(whole, index)?, types);
    Some(((0..index).map(size).sum::<Option<u32>>()?, ALL.unbounded_shr(Leaves::BITS - size(index)?)))
}

fn some_if(leaves: Leaves) -> Leaves {
    if leaves == 0 { 0 } else { ALL }
}

/// The leaves of a part, among `leaves` of the whole.
fn within(leaves: Leaves, whole: Type, index: u32, types: &Types) -> Leaves {
    span(whole, index, types).map_or(some_if(leaves), |(start, bits)| leaves.unbounded_shr(start) & bits)
}

/// The leaves of an operand that these leaves of the result depend on. `None` if the operation does more than
/// give a result, so that the operand matters anyway.
pub fn of_operand(expr: &Expr, position: usize, leaves: Leaves, module: &Module) -> Option<Leaves> {
    let (operand, types) = (expr.args[position].ty, &module.types);
    let leaves = count(expr.ty, types).map_or(leaves, |count| leaves & ALL.unbounded_shr(Leaves::BITS - count));
    Some(match &expr.op {
        Op::Part(index) => {
            span(operand, *index, types).map_or(some_if(leaves), |(start, _)| leaves.unbounded_shl(start))
        }
        Op::Swizzle(components) => {
            components.iter().enumerate().fold(0, |all, (to, from)| all | (leaves >> to & 1) << from)
        }
        Op::Construct => within(leaves, expr.ty, position as u32, types),
        Op::Extend if position == 0 => leaves,
        Op::Extend => within(leaves, expr.ty, types.part_count(expr.ty)? - 1, types),
        Op::Select if position > 0 => leaves,
        _ if expr.is_componentwise() && matches!(operand, Type::Vector(..)) => leaves,
        Op::Splat | Op::Select | Op::Negate | Op::Not | Op::Binary(_) | Op::Convert | Op::Bitcast | Op::Builtin(_) => {
            some_if(leaves)
        }
        Op::Device => some_if(leaves),
        _ if is_read(expr, module) && !types.has_handle(operand) => some_if(leaves),
        _ => return None,
    })
}

/// The leaves of a place that matter, if `live` has those of each local.
pub fn of_place(place: &Expr, live: &[Leaves], module: &Module) -> Leaves {
    match place.op {
        Op::Local(local) => live[local.index()],
        Op::Part(index) => within(of_place(&place.args[0], live, module), place.args[0].ty, index, &module.types),
        Op::Index { .. } => some_if(of_place(&place.args[0], live, module)),
        _ => ALL,
    }
}

/// For each local, the leaves that matter anywhere in the function. Those that `is_live` accepts do as a whole.
pub fn live(function: &Function, is_live: &dyn Fn(Id<Local>) -> bool, module: &Module) -> Vec<Leaves> {
    let mut liveness = Liveness { module, live: vec![0; function.locals.len()], changed: BTreeSet::new() };
    function.locals.ids().filter(|&id| is_live(id)).for_each(|id| liveness.need(&function.local(id), ALL));
    let mut assignments: HashMap<Id<Local>, Vec<(&Expr, &Expr)>> = HashMap::new();
    walk_stmts(&function.body, &mut |stmt| match &stmt.kind {
        StmtKind::Assign(place, value) => {
            place
                .root()
                .as_local()
                .into_iter()
                .for_each(|local| assignments.entry(local).or_default().push((place, value)));
            liveness.need(value, of_place(place, &liveness.live, module));
            place.walk(&mut |step| step.args.get(1).into_iter().for_each(|index| liveness.need(index, ALL)));
        }
        _ => stmt.exprs().into_iter().for_each(|expr| liveness.need(expr, ALL)),
    });
    while let Some(local) = liveness.changed.pop_last() {
        for (place, value) in assignments.get(&local).into_iter().flatten() {
            liveness.need(value, of_place(place, &liveness.live, module));
        }
    }
    liveness.live
}

struct Liveness<'a> {
    module: &'a Module,
    live: Vec<Leaves>,
    /// The locals whose assignments must be looked at again.
    changed: BTreeSet<Id<Local>>,
}

impl Liveness<'_> {
    fn need(&mut self, expr: &Expr, leaves: Leaves) {
        if let Some(local) = expr.as_local().filter(|local| leaves & !self.live[local.index()] != 0) {
            self.live[local.index()] |= leaves;
            self.changed.insert(local);
        }
        for (position, operand) in expr.args.iter().enumerate() {
            self.need(operand, of_operand(expr, position, leaves, self.module).unwrap_or(ALL));
        }
    }
}
