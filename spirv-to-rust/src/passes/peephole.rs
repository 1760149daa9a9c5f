//! Simplifies within one expression: conversions that cancel, swizzles of swizzles, splats that an
//! operator doesn't need.
//!
//! - Needs: nothing, but it finds little until expressions nest. `short_circuit` is for `Phase::Raised`.
//! - Leaves: the statements and their effects as they were.
//! - Order: after each run of `nest`, and after `struct_literals`.

use crate::ir::{Binary, Expr, Function, Module, Op, Scalar, Type, rewrite_exprs};

pub fn run(function: &mut Function, module: &Module) {
    rewrite_exprs(&mut function.body, &mut |expr| {
        if let Some(simpler) = simplify(expr, module) {
            *expr = simpler;
        }
    });
}

/// Makes `&` and `|` on `bool`s lazy where skipping the right side can't be noticed.
pub fn short_circuit(function: &mut Function, module: &Module) {
    rewrite_exprs(&mut function.body, &mut |expr| {
        if let (Op::Binary(op), Type::BOOL) = (&mut expr.op, expr.ty)
            && let Some(lazy) = op.short_circuiting()
            && module.is_speculatable(&expr.args[1])
        {
            *op = lazy;
        }
    });
}

fn is_splat(vector: &Expr) -> bool {
    let is_first = |part: &Expr| part.as_literal().is_some() && *part == vector.args[0];
    vector.op == Op::Splat
        || vector.op == Op::Construct && matches!(vector.ty, Type::Vector(..)) && vector.args.iter().all(is_first)
}

fn simplify(expr: &mut Expr, module: &Module) -> Option<Expr> {
    use Binary::*;
    let ty = expr.ty;
    match (&expr.op, &mut expr.args[..]) {
        (Op::Not, [operand]) => Some(operand.take().not()),
        // A change of signedness keeps the bits, so it only matters before a widening.
        (Op::Convert, [inner @ Expr { op: Op::Convert, .. }]) => {
            let (from, via, to) = (inner.args[0].ty.scalar()?, inner.ty.scalar()?, ty.scalar()?);
            let are_integers = from.is_integer() && via.is_integer() && to.is_integer();
            (are_integers && to.bits() <= via.bits()).then(|| inner.args[0].take().convert(to))
        }
        (Op::Convert, [literal @ Expr { op: Op::Literal(_), .. }]) => Some(literal.take().convert(ty.scalar()?)),
        (Op::Select, [condition, a, b])
            if ty.is_integer() && (a.as_literal(), b.as_literal()) == (Some(1), Some(0)) =>
        {
            Some(condition.take().convert(ty.scalar()?))
        }
        (Op::Binary(Ne), [number @ Expr { op: Op::Convert, .. }, zero])
            if number.args[0].ty == Type::BOOL && zero.as_literal() == Some(0) =>
        {
            Some(number.args[0].take())
        }
        (Op::Binary(Add | Sub | Mul | Div | And | Or | Xor), [a, b])
            if a.ty == b.ty && ty.scalar() != Some(Scalar::Bool) =>
        {
            let splat = [b, a].into_iter().find(|operand| is_splat(operand))?;
            *splat = splat.args[0].take();
            None
        }
        (Op::Part(_) | Op::Swizzle(_), [whole @ Expr { op: Op::Swizzle(_), .. }]) if !module.is_speculatable(whole) => {
            None
        }
        (Op::Part(index), [whole]) => match &whole.op {
            Op::Swizzle(components) => {
                let component = components[*index as usize];
                Some(whole.args[0].take().swizzle(&[component]))
            }
            Op::Splat => Some(whole.args[0].take()),
            _ => None,
        },
        (Op::Swizzle(outer), [whole]) => {
            let Op::Swizzle(inner) = &whole.op else { return None };
            let components: Vec<u8> = outer.iter().map(|&index| inner[usize::from(index)]).collect();
            Some(whole.args[0].take().swizzle(&components))
        }
        // A copy between two layouts of one struct, field by field.
        (Op::Construct, parts @ [_, ..]) => {
            let whole = parts[0].args.first().filter(|whole| whole.ty == ty && !module.changes_anything(whole))?;
            let is_copy =
                parts.iter().zip(0..).all(|(part, index)| part.op == Op::Part(index) && part.args[0] == *whole);
            is_copy.then(|| whole.clone())
        }
        _ => None,
    }
}
