//! Which operations can make a NaN or an infinity from finite operands.

use super::{apply, columns, float};
use crate::ir::{Binary, Expr, Op, Scalar};

/// The functions whose result is finite whenever their operands are, and one that only reads bits.
const HARMLESS: [&str; 30] = [
    "abs",
    "atan",
    "atan2",
    "ceil",
    "clamp",
    "cos",
    "face_forward",
    "floor",
    "fract",
    "frexp_significand",
    "max",
    "min",
    "modf_fract",
    "nclamp",
    "nmax",
    "nmin",
    "radians",
    "round",
    "round_even",
    "select",
    "sign",
    "sin",
    "step",
    "transpose",
    "trunc",
    "unpack_half2x16",
    "unpack_snorm2x16",
    "unpack_snorm4x8",
    "unpack_unorm2x16",
    "unpack_unorm4x8",
];

pub fn can_make(operation: &Expr) -> bool {
    let Some(Scalar::Float(bits)) = operation.ty.scalar() else { return false };
    match operation.op {
        Op::Binary(_) => true,
        Op::Builtin(name) => !HARMLESS.contains(&name),
        Op::Convert => match operation.args[0].ty.scalar() {
            Some(Scalar::Float(from)) => from > bits,
            _ => bits == 16,
        },
        _ => false,
    }
}

/// Whether no component of the values is a NaN or an infinity.
pub fn are_finite(values: &[Expr]) -> Expr {
    let floats = values.iter().filter(|value| value.ty.is_float() && !is_finite_literal(value)).flat_map(columns);
    floats
        .map(|value| apply("abs", &value).compare(Binary::Lt, float(value.ty, f64::INFINITY)).reduce("all"))
        .reduce(|all, next| all.binary(Binary::And, next))
        .unwrap_or(Expr::bool(true))
}

fn is_finite_literal(value: &Expr) -> bool {
    let literal = value.as_literal().zip(value.ty.scalar());
    literal.is_some_and(|(bits, scalar)| crate::float::decode(scalar.bits(), bits).is_finite())
}
