//! Which operations can make a NaN or an infinity from finite operands.

use super::columns;
use crate::ir::{Binary, Builtin, Expr, Op, Range, Scalar};

#[deny(clippy::wildcard_enum_match_arm)]
pub fn can_make(operation: &Expr) -> bool {
    let Some(Scalar::Float(kind)) = operation.ty.scalar() else { return false };
    match operation.op {
        Op::Binary(_) => true,
        Op::Builtin(builtin) => builtin.properties().range == Range::Unbounded,
        Op::Convert => match operation.args[0].ty.scalar() {
            Some(Scalar::Float(from)) => kind.largest() < from.largest(),
            // An integer has at most 64 bits.
            _ => kind.max_exponent() <= 64,
        },
        // These only pass on a value or its bits.
        Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::Call(..) => false,
        Op::Part(_) | Op::Index { .. } | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend => false,
        Op::Negate | Op::Select | Op::Conditional | Op::Bitcast => false,
        // The operands of these are not all at hand to be tested.
        Op::Memory { .. } | Op::Image(_) | Op::Group(_) | Op::Ray(_) | Op::Lanes(_) => false,
        // These give no float.
        Op::Not | Op::Workgroup | Op::Device | Op::MemoryBarrier(_) | Op::Combine | Op::ImageOf | Op::Stage(..) => {
            false
        }
        Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } => false,
        Op::Checked(_) | Op::Cover(_) | Op::Trace(..) | Op::LoopLimit(_) | Op::CancellationPoint => false,
    }
}

/// Whether it can make a NaN from operands of which one is an infinity.
pub fn can_make_nan(operation: &Expr) -> bool {
    let is_periodic = matches!(operation.op, Op::Builtin(Builtin::Sin | Builtin::Cos | Builtin::Fract));
    is_periodic || operation.op != Op::Convert && can_make(operation)
}

/// The scalars and vectors of floats that the values are made of.
fn floats(values: &[Expr]) -> impl Iterator<Item = Expr> {
    values.iter().filter(|value| value.ty.is_float()).flat_map(columns).map(Expr::widened)
}

fn has_nan(values: &[Expr]) -> Expr {
    let each = floats(values).map(|value| value.test(Builtin::IsNan).reduce(Builtin::Any));
    each.reduce(|any, next| any.binary(Binary::Or, next)).unwrap_or(Expr::bool(false))
}

/// Whether the result has the first NaN, and an operand has an infinity.
pub fn is_nan_from_infinity(operands: &[Expr], result: &Expr) -> Expr {
    let has_infinity = has_nan(operands).not().binary(Binary::And, are_finite(operands).not());
    has_nan(std::slice::from_ref(result)).binary(Binary::And, has_infinity)
}

/// Whether no component of the values is a NaN or an infinity.
pub fn are_finite(values: &[Expr]) -> Expr {
    floats(values)
        .map(|value| {
            value.apply(Builtin::Abs).compare(Binary::Lt, Expr::float(value.ty, f64::INFINITY)).reduce(Builtin::All)
        })
        .reduce(|all, next| all.binary(Binary::And, next))
        .unwrap_or(Expr::bool(true))
}
