//! Negates derivatives in y for a fragment shader with OpenGL's origin, whose y counts upwards. The
//! runtime's quads always have their top row first.
//!
//! - Needs: summaries.
//! - Leaves: an entry point left out if it shares a derivative with one of the other origin.
//! - Order: before `instrument` and `kill`, so that their copies of functions have the negation too.

use crate::ir::{Expr, Function, GroupSignature, Id, Module, Op, rewrite_exprs, walk_exprs};
use std::collections::BTreeSet;

pub fn run(module: &mut Module) {
    let roots = |is_lower_left: bool| -> Vec<Id<Function>> {
        let entries = module.interfaces.iter().filter_map(|interface| interface.entry.as_ref());
        entries.filter(|entry| entry.origin_lower_left == is_lower_left).map(|entry| entry.function).collect()
    };
    let (lower_left, others) = (roots(true), roots(false));
    let with_derivatives_in_y = |root: Id<Function>, module: &Module| -> BTreeSet<Id<Function>> {
        let has_derivative = |&id: &Id<Function>| {
            let mut found = false;
            walk_exprs(&module.functions[id].body, &mut |expr| found |= is_derivative_in_y(expr));
            found
        };
        module.reachable(Some(root)).into_iter().filter(has_derivative).collect()
    };
    if lower_left.is_empty() {
        return;
    }
    let upper_left: BTreeSet<_> = others.into_iter().flat_map(|root| with_derivatives_in_y(root, module)).collect();
    let mut to_negate = BTreeSet::new();
    for root in lower_left {
        let own = with_derivatives_in_y(root, module);
        if own.is_disjoint(&upper_left) {
            to_negate.extend(own);
        } else {
            let reason = "a derivative in a function that entry points with different origins share is not supported";
            module.functions[root].leave_out(reason.into());
        }
    }
    for id in to_negate {
        rewrite_exprs(&mut module.functions[id].body, &mut |expr| {
            // Negating the result instead would make -0 of a constant's derivative.
            if is_derivative_in_y(expr) {
                expr.args[0] = Expr::new(Op::Negate, vec![expr.args[0].take()], expr.ty);
            }
        });
    }
}

fn is_derivative_in_y(expr: &Expr) -> bool {
    const IN_Y: GroupSignature = GroupSignature::Derivative { is_in_y: true };
    matches!(&expr.op, Op::Group(group) if group.kind.properties().signature == IN_Y)
}
