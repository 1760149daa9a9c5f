//! How a value from an inactive lane spreads.
//!
//! The top lanes of a shuffle-down sum add such values, and nobody looks at their sums. So arithmetic, further
//! subgroup operations and a choice between values all pass it on. It is used once it is stored, or decides an
//! address or anything else that the shader does.

use super::super::{columns, hoist};
use super::parts;
use crate::ir::{
    Binary, Body, Builtin, Expr, Fold, Function, GroupKind, GroupOp, GroupSignature, Id, Local, Location, Module, Op,
    Scalar, Stmt, StmtKind, Type, walk_exprs, walk_stmts,
};
use std::collections::{BTreeSet, HashSet};

/// Whether it reads a lane that its operands pick, which may be inactive.
pub fn reads_one_lane(op: &Op) -> bool {
    let may_be_inactive = |kind: GroupKind| {
        matches!(kind.properties().signature, GroupSignature::Exchange(1..)) && kind != GroupKind::WorkgroupBroadcast
    };
    matches!(op, Op::Group(group) if may_be_inactive(group.kind))
}

pub fn producers(module: &Module) -> HashSet<Id<Function>> {
    let mut found = HashSet::new();
    for &id in &module.callees_first {
        walk_exprs(&module.functions[id].body, &mut |expr| {
            if reads_one_lane(&expr.op) || matches!(expr.op, Op::Call(callee, _) if found.contains(&callee)) {
                found.insert(id);
            }
        });
    }
    found
}

pub fn passes_on(operation: &Expr, position: usize) -> bool {
    match &operation.op {
        Op::Group(group) => {
            position == 0
                && matches!(group.kind.properties().signature, GroupSignature::Exchange(_) | GroupSignature::Folding(_))
        }
        Op::Negate | Op::Not | Op::Binary(_) | Op::Convert | Op::Bitcast | Op::Builtin(_) | Op::Select => {
            operation.ty.scalar().is_some()
        }
        _ => false,
    }
}

/// If the statement is an `if` that does nothing but choose values, the locals that get them.
pub fn chosen_by(stmt: &Stmt, module: &Module) -> Option<BTreeSet<Id<Local>>> {
    let mut chosen = matches!(stmt.kind, StmtKind::If { .. }).then(BTreeSet::new);
    chosen.as_ref()?;
    walk_stmts(std::slice::from_ref(stmt), &mut |inner| match &inner.kind {
        StmtKind::If { .. } | StmtKind::Eval(Expr { op: Op::Cover(_) | Op::Trace(..), .. }) => {}
        StmtKind::Assign(place, value) if !module.changes_anything(value) => {
            match (place.root().as_local(), &mut chosen) {
                (Some(local), Some(chosen)) => drop(chosen.insert(local)),
                _ => chosen = None,
            }
        }
        _ => chosen = None,
    });
    chosen
}

/// The shadow of the result of an operation that [`passes_on`] its operands, from theirs.
pub fn shadow_of(
    operation: &Expr,
    shadows: Vec<Option<Expr>>,
    function: &mut Function,
    at: Location,
    out: &mut Body,
) -> Expr {
    let Some((scalar, count)) = columns(operation)[0].ty.shape() else { unreachable!("a column is a vector") };
    let flags = Type::of(Scalar::Bool, count);
    let each = shadows.into_iter().map(|shadow| match shadow {
        None => Expr::zero(flags),
        Some(shadow) if operation.is_componentwise() || matches!(operation.op, Op::Group(_) | Op::Select) => {
            shadow.ty.shape().map_or_else(|| parts::any(&shadow), |_| shadow.clone().convert(Scalar::Bool)).splat(count)
        }
        Some(shadow) => parts::any(&shadow).splat(count),
    });
    let each: Vec<_> = each.collect();
    let is_nonzero = |position: usize| operation.args[position].clone().convert(Scalar::Bool).splat(count);
    let mut undefined = match &operation.op {
        Op::Group(group) => {
            let again = |fold, flags: Expr| {
                let args = [flags.clone()].into_iter().chain(operation.args[1..].iter().cloned()).collect();
                GroupOp::call(group.kind, fold, args, flags.ty, at)
            };
            // An inactive lane gives `false`, so an exchange must carry what is defined.
            let mut result = if group.fold.is_some() {
                again(Some(Fold::Or), each[0].clone())
            } else {
                again(None, each[0].clone().not())
            };
            hoist(&mut result, function, at, out);
            if group.fold.is_some() { result } else { result.not() }
        }
        Op::Select | Op::Builtin(Builtin::Select) => {
            let chosen = operation.args[0].clone().select(each[1].clone(), each[2].clone());
            each[0].clone().binary(Binary::Or, chosen)
        }
        // A zero, or for `||` a `true`, decides the result alone.
        &Op::Binary(op @ (Binary::And | Binary::Mul | Binary::Or))
            if !scalar.is_float() && (op != Binary::Or || scalar == Scalar::Bool) =>
        {
            let [left, right] = [0, 1].map(|position| {
                let yields = if op == Binary::Or { is_nonzero(position).not() } else { is_nonzero(position) };
                each[position].clone().binary(Binary::Or, yields)
            });
            each[0].clone().binary(Binary::Or, each[1].clone()).binary(Binary::And, left).binary(Binary::And, right)
        }
        _ => each
            .into_iter()
            .filter(|flag| *flag != Expr::zero(flags))
            .reduce(|any, next| any.binary(Binary::Or, next))
            .unwrap_or(Expr::zero(flags)),
    };
    undefined = undefined.convert(scalar);
    match operation.ty {
        Type::Matrix { columns, .. } => Expr::join(vec![undefined; columns.into()], operation.ty),
        _ => undefined,
    }
}
