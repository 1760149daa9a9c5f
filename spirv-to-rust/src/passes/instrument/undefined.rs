//! The operands for which SPIR-V and GLSL.std.450 leave an operation's result undefined.

use crate::ir::Binary::{self, *};
use crate::ir::{Builtin, Check, Domain, Expr, FloatKind, Op, Scalar, Type};

/// Operands for which the result is undefined.
pub struct Hazard {
    pub check: Check,
    /// A `bool`, or a vector of them of which any may be true.
    pub condition: Expr,
    /// What to say of the operation.
    pub reason: &'static str,
}

/// The condition and the reason of a [`Hazard`].
type Case = (Expr, &'static str);

pub fn hazards(operation: &Expr) -> Vec<Hazard> {
    let undefined = undefined(operation).into_iter().map(|case| (Check::Undefined, case));
    let all = undefined.chain(negative_remainder(operation).map(|case| (Check::NegativeRemainder, case)));
    all.map(|(check, (condition, reason))| Hazard { check, condition, reason }).collect()
}

/// Vulkan, "Precision of Individual Operations": without `maintenance8`, `OpSRem` and `OpSMod` give poison then.
fn negative_remainder(operation: &Expr) -> Option<Case> {
    let is_remainder = matches!(operation.op, Op::Binary(Rem) | Op::Builtin(Builtin::Rem | Builtin::Modulo));
    let is_signed = matches!(operation.ty.scalar(), Some(Scalar::Int(_)));
    let [x, y] = &operation.args[..] else { return None };
    (is_remainder && is_signed).then(|| (is(x, Lt, 0).binary(Or, is(y, Lt, 0)), "has a negative operand"))
}

#[deny(clippy::wildcard_enum_match_arm)]
fn undefined(operation: &Expr) -> Vec<Case> {
    let operands = &operation.args[..];
    match &operation.op {
        Op::Builtin(builtin) => outside(builtin.properties().domain, operands),
        Op::Convert if operands[0].ty.is_float() && operation.ty.is_integer() => {
            vec![(fits(&operands[0], operation.ty).not(), "is out of the integer's range")]
        }
        // These are defined for all operands. An operator that isn't has been lowered to a builtin.
        Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::LoopLimit(_) => vec![],
        Op::Part(_) | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend | Op::Call(..) => vec![],
        Op::Negate | Op::Not | Op::Binary(_) | Op::Select | Op::Conditional | Op::Convert | Op::Bitcast => vec![],
        Op::Workgroup | Op::Device | Op::MemoryBarrier(_) | Op::Combine | Op::ImageOf | Op::CancellationPoint => vec![],
        Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } | Op::Cover(_) | Op::Checked(_) => vec![],
        Op::Trace(..) | Op::Ray(_) => vec![],
        // What is checked of these, the runtime checks.
        Op::Index { .. } | Op::Memory { .. } | Op::Image(_) | Op::Group(_) | Op::Stage(..) | Op::Lanes(_) => vec![],
    }
}

/// The ways in which the operands can lie outside the domain.
#[deny(clippy::wildcard_enum_match_arm)]
fn outside(domain: Domain, operands: &[Expr]) -> Vec<Case> {
    let (x, last) = (&operands[0], &operands[operands.len() - 1]);
    let hazard = match domain {
        Domain::Everywhere => return vec![],
        Domain::NonZeroDivisor => {
            return [(is(last, Eq, 0), "divides by zero")].into_iter().chain(division_overflow(x, last)).collect();
        }
        Domain::RealPower => {
            let zero = is(x, Eq, 0).binary(And, is(last, Le, 0));
            return vec![(is(x, Lt, 0), "has a negative base"), (zero, "raises zero to a power that isn't positive")];
        }
        Domain::ShiftWithinWidth => {
            // Lowering gives the count the value's type, which may be too narrow for it.
            let count = unsigned(if last.op == Op::Convert { &last.args[0] } else { last });
            (is(&count, Ge, width(x)), "shifts by the width of the type or more")
        }
        Domain::FieldWithinWidth => {
            let field = [&operands[operands.len() - 2], last];
            let [offset, count] = field.map(|operand| unsigned(operand).convert(Scalar::Uint(64)));
            let parts = [&offset, &count, &offset.clone().binary(Add, count.clone())].map(|it| is(it, Gt, width(x)));
            let [offset, count, end] = parts;
            (offset.binary(Or, count).binary(Or, end), "reaches past the width of the type")
        }
        Domain::NotNegative => (is(x, Lt, 0), "has a negative operand"),
        Domain::Positive => (is(x, Le, 0), "has an operand that isn't positive"),
        Domain::UpToOne => (is(&x.apply(Builtin::Abs), Gt, 1), "has an operand beyond ±1"),
        Domain::BelowOne => (is(&x.apply(Builtin::Abs), Ge, 1), "has an operand at or beyond ±1"),
        Domain::FromOne => (is(x, Lt, 1), "has an operand below 1"),
        Domain::NotBothZero => (is(x, Eq, 0).binary(And, is(last, Eq, 0)), "has no direction"),
        Domain::NonZeroVector => (is(x, Eq, 0).reduce(Builtin::All), "has no direction"),
        Domain::OrderedBounds => (operands[1].clone().compare(Gt, last.clone()), "has its bounds inverted"),
        Domain::RisingEdges => (x.clone().compare(Ge, operands[1].clone()), "has edges that don't rise"),
        Domain::Finite => {
            let is_finite = x.apply(Builtin::Abs).compare(Lt, Expr::float(x.ty, f64::INFINITY));
            (is_finite.not(), "has an operand that isn't finite")
        }
        Domain::ExponentInRange => {
            let Some((Scalar::Float(kind), components)) = x.ty.shape() else { return vec![] };
            let most = Expr::literal(Scalar::I32, kind.max_exponent() as u64).splat(components);
            (last.clone().compare(Gt, most), "has an exponent beyond the range of the type")
        }
        Domain::Invertible => {
            let scalar = x.ty.scalar().map_or(Type::Void, Type::Scalar);
            (is(&Expr::builtin(Builtin::Determinant, vec![x.clone()], scalar), Eq, 0), "has a singular matrix")
        }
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

fn division_overflow(x: &Expr, y: &Expr) -> Option<Case> {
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
    // Both bounds are exact in an `f32`, but may be too large for a narrower float.
    let is_wide = matches!(x.ty.scalar(), Some(Scalar::Float(kind)) if kind.contains(FloatKind::F32));
    let whole = if is_wide { x.clone() } else { x.clone().convert(Scalar::F32) }.apply(Builtin::Trunc);
    let ty = whole.ty;
    whole.clone().compare(Ge, Expr::float(ty, least)).binary(And, whole.compare(Lt, Expr::float(ty, end)))
}
