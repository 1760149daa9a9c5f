//! Float operations under an entry point's [`FloatModes`](super::float_controls::FloatModes), as Vulkan's
//! "Precision and Operation of SPIR-V Instructions" has them.

use super::builder::Builder;
use super::float_controls::keeps_signed_zeros;
use crate::error::Result;
use crate::ir::{Binary, Builtin, Expr, Fold, GroupSignature, Op, Scalar, Type};
use crate::read::Instruction;
use rspirv::spirv::Decoration;

impl Builder<'_, '_> {
    /// As `define`, for an operation whose operands are cheap to repeat.
    pub(super) fn define_computed(&mut self, inst: &Instruction, operation: Expr) -> Result<()> {
        let value = self.under_modes(inst, operation);
        self.define(inst, value)
    }

    pub(super) fn under_modes(&mut self, inst: &Instruction, mut operation: Expr) -> Expr {
        if !computes_floats(&operation) {
            return operation;
        }
        let own = self.lowering.spirv.annotations.of(inst.id).get(Decoration::FPFastMathMode);
        if let Op::Builtin(builtin) = &mut operation.op
            && own.map_or(self.modes.signed_zeros.has(operation.ty), keeps_signed_zeros)
        {
            // These put -0 below +0. They also choose a number over a NaN, which the others may.
            *builtin = match *builtin {
                Builtin::Min => Builtin::NMin,
                Builtin::Max => Builtin::NMax,
                Builtin::Clamp => Builtin::NClamp,
                other => other,
            };
        }
        if operation.op == Op::Builtin(Builtin::UnpackHalf2x16) && self.modes.flush_to_zero.has(HALVES) {
            return operation.args.remove(0).bitcast(HALVES).apply(Builtin::FlushToZero).convert(Scalar::F32);
        }
        if self.modes.toward_zero.has(operation.ty) {
            operation = self.toward_zero(operation);
        }
        self.flushed(operation)
    }

    /// Only results are flushed. A device may flush operands too, which `assert_portable` tries.
    pub(super) fn flushed(&mut self, value: Expr) -> Expr {
        let ty = value.ty;
        if !self.modes.flush_to_zero.has(ty) {
            return value;
        }
        let value = self.materialize(value);
        let flush = |part: &Expr| part.apply(Builtin::FlushToZero);
        if ty.shape().is_some() { flush(&value) } else { Expr::join(value.split().iter().map(flush).collect(), ty) }
    }

    /// The operations that are correctly rounded, and the sums of products whose precision is inherited from
    /// those. For the others, Vulkan only bounds the error.
    fn toward_zero(&mut self, operation: Expr) -> Expr {
        let (ty, operands) = (operation.ty, &operation.args[..]);
        let builtin = |builtin| Expr { op: Op::Builtin(builtin), ..operation.clone() };
        match (&operation.op, operands) {
            (Op::Binary(Binary::Add), [x, y]) => add(x.clone(), y.clone()),
            (Op::Binary(Binary::Sub), [x, y]) => subtract(x.clone(), y.clone()),
            (Op::Binary(Binary::Mul) | Op::Builtin(Builtin::OuterProduct), [x, y]) => product(x, y, ty),
            (Op::Builtin(Builtin::Fma), _) => builtin(Builtin::FmaTowardZero),
            (Op::Builtin(Builtin::Ldexp), _) => builtin(Builtin::LdexpTowardZero),
            (Op::Builtin(Builtin::Fract), [x]) => subtract(x.clone(), x.apply(Builtin::Floor)),
            (Op::Builtin(Builtin::Dot), [x, y]) => dot(x, y),
            (Op::Builtin(Builtin::Mix), [x, y, t]) => {
                add(multiply(x.clone(), subtract(Expr::number(ty, 1), t.clone())), multiply(y.clone(), t.clone()))
            }
            (Op::Builtin(Builtin::Cross), [x, y]) => {
                let term = |x: &Expr, y: &Expr| multiply(x.clone().swizzle(&[1, 2, 0]), y.clone().swizzle(&[2, 0, 1]));
                subtract(term(x, y), term(y, x))
            }
            // In `f64` a difference is exact, unless one value is less than a 2²⁹th of the other.
            (Op::Group(group), [x]) if group.fold.is_none() => {
                let x = x.clone().convert(Scalar::F64);
                let wide = self.materialize(Expr { ty: x.ty, args: vec![x], ..operation.clone() });
                self.convert_toward_zero(wide, ty.scalar().unwrap_or(Scalar::F64))
            }
            _ => operation,
        }
    }

    /// `value` must be cheap to repeat.
    pub(super) fn convert_toward_zero(&mut self, value: Expr, to: Scalar) -> Expr {
        let exact = match (value.ty.shape(), to) {
            (Some((Scalar::Float(from), _)), Scalar::Float(kind)) if kind.contains(from) => return value.convert(to),
            (Some((Scalar::Float(_), _)), _) => value.widened(),
            // The upper and the lower half are each exact in an `f64`.
            (Some((wide, count)), _) if wide.bits() == 64 => {
                let half = |mask| value.clone().binary(Binary::And, Expr::literal(wide, mask).splat(count));
                add(half(!0 << 32).convert(Scalar::F64), half(!0 >> 32).convert(Scalar::F64))
            }
            _ => value.convert(Scalar::F64),
        };
        match to {
            Scalar::F16 => exact.apply(Builtin::TruncateToF16).convert(to),
            Scalar::F32 => exact.apply(Builtin::TruncateToF32).convert(to),
            _ => exact,
        }
    }
}

const HALVES: Type = Type::Vector(Scalar::F16, 2);

/// Whether the operation makes new floats. What only moves them keeps their bits.
fn computes_floats(operation: &Expr) -> bool {
    operation.ty.is_float()
        && match &operation.op {
            Op::Builtin(builtin) => !matches!(builtin, Builtin::Select | Builtin::Transpose),
            Op::Group(group) => {
                matches!(group.fold, Some(Fold::Add | Fold::Mul | Fold::Min | Fold::Max))
                    || matches!(group.kind.properties().signature, GroupSignature::Derivative { .. })
            }
            op => matches!(op, Op::Negate | Op::Binary(_)),
        }
}

fn add(x: Expr, y: Expr) -> Expr {
    let ty = x.ty;
    Expr::builtin(Builtin::AddTowardZero, vec![x, y], ty)
}

fn subtract(x: Expr, y: Expr) -> Expr {
    let ty = y.ty;
    add(x, Expr::new(Op::Negate, vec![y], ty))
}

/// `y` may be a scalar where `x` is a vector.
fn multiply(x: Expr, y: Expr) -> Expr {
    let ty = x.ty;
    Expr::builtin(Builtin::MulTowardZero, vec![x, y.splat(ty.shape().map_or(1, |(_, count)| count))], ty)
}

/// The sum of the products of the components or columns of `x` with the components of `y`.
fn dot(x: &Expr, y: &Expr) -> Expr {
    x.split().into_iter().zip(y.split()).map(|(x, y)| multiply(x, y)).reduce(add).expect("a value has a component")
}

/// Any product of scalars, vectors and matrices whose result is a `ty`.
fn product(x: &Expr, y: &Expr, ty: Type) -> Expr {
    let each =
        |whole: &Expr, part: &dyn Fn(Expr) -> Expr| Expr::join(whole.split().into_iter().map(part).collect(), ty);
    match (x.ty, y.ty, ty) {
        (Type::Matrix { .. }, Type::Scalar(_), _) => each(x, &|column| multiply(column, y.clone())),
        (Type::Matrix { .. }, Type::Vector(..), _) => dot(x, y),
        (_, Type::Matrix { .. }, _) => each(y, &|column| dot(x, &column)),
        (.., Type::Matrix { .. }) => each(y, &|factor| multiply(x.clone(), factor)),
        _ => multiply(x.clone(), y.clone()),
    }
}
