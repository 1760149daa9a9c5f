//! Makes one assignment of those that fill a struct field by field. Compilers write a copy between
//! two layouts of one struct that way.
//!
//! - Needs: `Phase::Declared`.
//! - Leaves: `Local::mutable` out of date.
//! - Order: after `nest`, which removes the temporaries between the assignments.

use crate::ir::{Body, Expr, Function, Module, Op, Stmt, StmtKind, Type, rewrite_bodies};

/// Says whether it changed anything.
pub fn run(function: &mut Function, module: &Module) -> bool {
    let mut changed = false;
    rewrite_bodies(&mut function.body, &mut |body| {
        for stmt in std::mem::take(body) {
            body.push(stmt);
            // A finished struct may be the last field of another.
            while join_last_fields(body, module).is_some() {
                changed = true;
            }
        }
    });
    changed
}

fn join_last_fields(body: &mut Body, module: &Module) -> Option<()> {
    let last = body.last()?;
    let StmtKind::Assign(Expr { op: Op::Part(index), args, .. }, _) = &last.kind else { return None };
    let (whole, count) = (&args[0], *index as usize + 1);
    let is_last_field = matches!(whole.ty, Type::Struct(id) if module.types.structs[id].fields.len() == count);
    let start = body.len().checked_sub(count).filter(|_| is_last_field && !whole.is_indexed())?;
    let local = whole.root().as_local()?;
    let sets_field = |(stmt, index): (&Stmt, u32)| match &stmt.kind {
        StmtKind::Assign(place, value) => {
            (place.op == Op::Part(index) && place.args[0] == *whole)
                && stmt.at.source_line() == last.at.source_line()
                && !value.mentions(local)
                && !module.changes_anything(value)
        }
        _ => false,
    };
    body[start..].iter().zip(0..).all(sets_field).then_some(())?;

    let (whole, at) = (whole.clone(), body[start].at);
    let fields = body.drain(start..).filter_map(|mut stmt| stmt.exprs_mut().pop().map(Expr::take));
    let value = Expr::new(Op::Construct, fields.collect(), whole.ty);
    match body.last_mut().map(|stmt| &mut stmt.kind) {
        Some(StmtKind::Let(declared, zero)) if whole.as_local() == Some(*declared) && zero.op == Op::Zero => {
            *zero = value
        }
        _ => body.push(StmtKind::Assign(whole, value).at(at)),
    }
    Some(())
}
