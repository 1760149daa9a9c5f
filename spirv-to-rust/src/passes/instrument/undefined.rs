//! The operands for which SPIR-V and GLSL.std.450 leave an operation's result undefined.

use super::{apply, float};
use crate::ir::Binary::{self, *};
use crate::ir::{Expr, Op, Scalar, Type};

/// A `bool` or a vector of them, and what to say of the operation if any is true.
type Hazard = (Expr, &'static str);

pub fn hazards(operation: &Expr) -> Vec<Hazard> {
    let name = match (&operation.op, &operation.args[..]) {
        (Op::Builtin(name), _) => *name,
        (Op::Convert, [x]) if x.ty.is_float() && operation.ty.is_integer() => {
            return vec![(fits(x, operation.ty).not(), "is out of the integer's range")];
        }
        _ => return vec![],
    };
    let hazard = match (name, &operation.args[..]) {
        ("div" | "rem" | "modulo", [x, y]) => {
            return [(is(y, Eq, 0), "divides by zero")].into_iter().chain(division_overflow(x, y)).collect();
        }
        ("pow", [x, y]) => {
            let zero = is(x, Eq, 0).binary(And, is(y, Le, 0));
            return vec![(is(x, Lt, 0), "has a negative base"), (zero, "raises zero to a power that isn't positive")];
        }
        ("shl" | "shr", [x, count]) => {
            // Lowering gives the count the value's type, which may be too narrow for it.
            let count = unsigned(if count.op == Op::Convert { &count.args[0] } else { count });
            (is(&count, Ge, width(x)), "shifts by the width of the type or more")
        }
        ("bit_field_extract" | "bit_field_insert", [x, .., offset, count]) => {
            let [offset, count] = [offset, count].map(|operand| unsigned(operand).convert(Scalar::Uint(64)));
            let parts = [&offset, &count, &offset.clone().binary(Add, count.clone())].map(|it| is(it, Gt, width(x)));
            let [offset, count, end] = parts;
            (offset.binary(Or, count).binary(Or, end), "reaches past the width of the type")
        }
        ("sqrt", [x]) => (is(x, Lt, 0), "has a negative operand"),
        ("inverse_sqrt" | "log" | "log2", [x]) => (is(x, Le, 0), "has an operand that isn't positive"),
        ("asin" | "acos", [x]) => (is(&apply("abs", x), Gt, 1), "has an operand beyond ±1"),
        ("atanh", [x]) => (is(&apply("abs", x), Ge, 1), "has an operand at or beyond ±1"),
        ("acosh", [x]) => (is(x, Lt, 1), "has an operand below 1"),
        ("atan2", [y, x]) => (is(y, Eq, 0).binary(And, is(x, Eq, 0)), "has no direction"),
        ("normalize", [x]) => (is(x, Eq, 0).reduce("all"), "has no direction"),
        ("clamp" | "nclamp", [_, low, high]) => (low.clone().compare(Gt, high.clone()), "has its bounds inverted"),
        ("smoothstep", [low, high, _]) => (low.clone().compare(Ge, high.clone()), "has edges that don't rise"),
        ("frexp_significand", [x]) => {
            (apply("abs", x).compare(Lt, float(x.ty, f64::INFINITY)).not(), "has an operand that isn't finite")
        }
        ("ldexp", [x, exponent]) => {
            let most = match width(x) {
                16 => 16,
                32 => 128,
                _ => 1024,
            };
            let most = Expr::literal(Scalar::I32, most).splat(x.ty.shape().map_or(1, |shape| shape.1));
            (exponent.clone().compare(Gt, most), "has an exponent beyond the range of the type")
        }
        ("inverse", [matrix]) => {
            let scalar = matrix.ty.scalar().map_or(Type::Void, Type::Scalar);
            (is(&Expr::builtin("determinant", vec![matrix.clone()], scalar), Eq, 0), "has a singular matrix")
        }
        _ => return vec![],
    };
    vec![hazard]
}

/// Compares each component with a small number.
fn is(value: &Expr, op: Binary, number: i8) -> Expr {
    value.clone().compare(op, Expr::number(value.ty, number))
}

fn width(value: &Expr) -> i8 {
    value.ty.scalar().map_or(0, |scalar| scalar.bits() as i8)
}

fn unsigned(value: &Expr) -> Expr {
    value.clone().convert(Scalar::Uint(width(value) as u8))
}

fn division_overflow(x: &Expr, y: &Expr) -> Option<Hazard> {
    let (scalar @ Scalar::Int(bits), components) = x.ty.shape()? else { return None };
    let least = Expr::literal(scalar, 1 << (bits - 1)).splat(components);
    Some((x.clone().compare(Eq, least).binary(And, is(y, Eq, -1)), "overflows"))
}

/// Whether the whole part of the float `x` is a value of the type `integer`.
fn fits(x: &Expr, integer: Type) -> Expr {
    let (least, end) = match integer.scalar() {
        Some(Scalar::Int(bits)) => (-(2f64.powi(i32::from(bits) - 1)), 2f64.powi(i32::from(bits) - 1)),
        scalar => (0.0, 2f64.powi(scalar.map_or(0, Scalar::bits).into())),
    };
    // Both bounds are exact from 32 bits on.
    let whole = apply("trunc", &x.clone().convert(Scalar::Float(width(x).max(32) as u8)));
    let ty = whole.ty;
    whole.clone().compare(Ge, float(ty, least)).binary(And, whole.compare(Lt, float(ty, end)))
}
