//! Conversions: those that the module asks for, and those between two views of one value.

use super::builder::{Builder, Class, mismatch};
use crate::error::{Error, Result};
use crate::ir::{self, Binary, Builtin, Expr, FloatKind, Scalar, StmtKind, Type};
use crate::read::Instruction;
use rspirv::spirv::{Decoration, FPRoundingMode, Op};

/// Longer arrays are copied by a loop.
const UNROLLED: u32 = 4;

/// How a conversion reads its operand and its result.
pub fn classes(op: Op) -> Option<(Class, Class)> {
    Some(match op {
        Op::ConvertFToU => (Class::AnyFloat, Class::Unsigned),
        Op::ConvertFToS => (Class::AnyFloat, Class::Signed),
        Op::ConvertSToF => (Class::Signed, Class::AnyFloat),
        Op::ConvertUToF => (Class::Unsigned, Class::AnyFloat),
        Op::UConvert | Op::ConvertPtrToU | Op::ConvertUToPtr => (Class::Unsigned, Class::Integer),
        Op::SConvert => (Class::Signed, Class::Integer),
        Op::FConvert => (Class::AnyFloat, Class::AnyFloat),
        _ => return None,
    })
}

impl Builder<'_, '_> {
    pub(super) fn conversion(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        if op != Op::Bitcast && classes(op).is_none() {
            return Ok(false);
        }
        let (operand, ty) = (self.operand(inst, 0)?, self.result_type(inst)?);
        let value = self.converted(op, inst, operand, ty)?;
        self.define(inst, value).map(|()| true)
    }

    /// What the conversion or the bitcast `inst` makes of a scalar or a vector.
    pub(super) fn converted(&mut self, op: Op, inst: &Instruction, operand: Expr, result: Type) -> Result<Expr> {
        let Some((from, to)) = classes(op) else { return bitcast(operand, result) };
        let (own, scalar) = (from.of(operand.ty)?, to.of(result)?.scalar().ok_or_else(mismatch)?);
        let (mut operand, decorations) = (operand.bitcast(own), self.lowering.spirv.annotations.of(inst.id));
        if let Scalar::Float(kind @ (FloatKind::E4M3 | FloatKind::E5M2)) = scalar
            && decorations.has(Decoration::SaturatedToLargestFloat8NormalConversionEXT)
        {
            operand = self.saturated(operand, [-kind.largest(), kind.largest()], |value| value.test(Builtin::IsNan));
        }
        let value = match decorations.get(Decoration::FPRoundingMode).and_then(FPRoundingMode::from_u32) {
            None if self.modes.toward_zero.has(result) => self.convert_toward_zero(operand, scalar),
            None | Some(FPRoundingMode::RTE) => operand.convert(scalar),
            Some(mode) if op == Op::FConvert && scalar.bits() > 8 => self.round_toward(mode, operand, scalar),
            Some(mode) => return Err(Error::unsupported(format_args!("Op{op:?} with the rounding mode {mode:?}"))),
        };
        Ok(if op == Op::FConvert { self.flushed(value) } else { value })
    }

    /// The value within `bounds`, except where the test `is_kept` holds.
    fn saturated(&mut self, value: Expr, bounds: [f64; 2], is_kept: impl Fn(&Expr) -> Expr) -> Expr {
        let value = if value.ty.scalar() == Some(Scalar::F64) { value } else { value.convert(Scalar::F32) };
        let (value, ty) = (self.materialize(value.clone()), value.ty);
        let operands = [value.clone()].into_iter().chain(bounds.map(|bound| Expr::float(ty, bound)));
        is_kept(&value).select(value, Expr::builtin(Builtin::Clamp, operands.collect(), ty))
    }

    /// Converts to the nearest float, and moves to its neighbour if that was the wrong way.
    fn round_toward(&mut self, mode: FPRoundingMode, exact: Expr, to: Scalar) -> Expr {
        // What rounds to the largest value must not be an infinity on the way, which `Check::Nan` would report.
        let largest = if let Scalar::Float(kind) = to { kind.largest() } else { f64::INFINITY };
        let bound = |overflowing| if mode == overflowing { f64::INFINITY } else { largest };
        let is_special = |value: &Expr| value.test(Builtin::IsNan).binary(Binary::Or, value.test(Builtin::IsInf));
        let exact = self.saturated(exact, [-bound(FPRoundingMode::RTN), bound(FPRoundingMode::RTP)], is_special);
        let exact = self.materialize(exact);
        let nearest = self.materialize(exact.clone().convert(to));
        let back = self.materialize(nearest.clone().convert(exact.ty.scalar().unwrap_or(to)));
        let too_large = self.materialize(back.apply(Builtin::Abs).compare(Binary::Gt, exact.apply(Builtin::Abs)));
        let is_wrong = match mode {
            FPRoundingMode::RTP => back.compare(Binary::Lt, exact),
            FPRoundingMode::RTN => back.compare(Binary::Gt, exact),
            _ => too_large.clone(),
        };
        let bits = nearest.ty.with_scalar(Scalar::Int(to.bits()));
        let step = too_large.select(Expr::number(bits, -1), Expr::number(bits, 1));
        is_wrong.select(nearest.clone().bitcast(bits).binary(Binary::Add, step).bitcast(nearest.ty), nearest)
    }

    /// The value as another type with the same meaning: another signedness, a `bool` as it is
    /// stored, a wider float (which glslang forgets to convert to), or a composite of such.
    pub(super) fn coerce(&mut self, value: Expr, to: Type) -> Result<Expr> {
        match (value.ty.shape(), to.shape()) {
            _ if value.ty == to => Ok(value),
            (Some((from, count)), Some((scalar, components))) => {
                let keeps_value = match (from, scalar) {
                    (Scalar::Float(narrow), Scalar::Float(wide)) => wide.contains(narrow),
                    _ => from.bits() == scalar.bits() && !from.is_float() && !scalar.is_float(),
                };
                if count == components && keeps_value { Ok(value.convert(scalar)) } else { Err(mismatch()) }
            }
            (None, None)
                if self
                    .types()
                    .part_count(to)
                    .is_some_and(|count| self.types().part_count(value.ty) == Some(count)) =>
            {
                let value = self.materialize(value);
                self.build_parts(to, &mut |builder, index, ty| {
                    let part = builder.part_at(value.clone(), index)?;
                    builder.coerce(part, ty)
                })
            }
            _ => Err(mismatch()),
        }
    }

    /// Makes a composite from its parts. `make` gets each part's index and type. The index is a
    /// literal, unless the parts are those of a long array and so are made in a loop.
    pub(super) fn build_parts(
        &mut self,
        ty: Type,
        make: &mut dyn FnMut(&mut Self, Expr, Type) -> Result<Expr>,
    ) -> Result<Expr> {
        if !self.is_looped(ty) {
            let mut parts = Vec::new();
            self.for_each_part(ty, &mut |builder, index, ty| make(builder, index, ty).map(|part| parts.push(part)))?;
            return Ok(Expr::new(ir::Op::Construct, parts, ty));
        }
        let whole = self.function.temporary(ty);
        self.push(StmtKind::Assign(whole.clone(), Expr::zero(ty)));
        self.for_each_part(ty, &mut |builder, index, ty| {
            let (part, place) = (make(builder, index.clone(), ty)?, builder.part_at(whole.clone(), index)?);
            builder.push(StmtKind::Assign(place, part));
            Ok(())
        })?;
        Ok(whole)
    }

    fn is_looped(&self, ty: Type) -> bool {
        let is_nested = self.types().part(ty, 0).is_some_and(|element| matches!(element, Type::Array(_)));
        matches!(ty, Type::Array(_)) && (is_nested || self.types().part_count(ty) > Some(UNROLLED))
    }

    pub(super) fn for_each_part(
        &mut self,
        ty: Type,
        visit: &mut dyn FnMut(&mut Self, Expr, Type) -> Result<()>,
    ) -> Result<()> {
        let count = self.types().part_count(ty).ok_or_else(|| Error::unsupported("a runtime array as a value"))?;
        let part = |builder: &Self, index| builder.types().part(ty, index).ok_or_else(mismatch);
        if !self.is_looped(ty) {
            self.lowering.count_work(count.into())?;
            return (0..count).try_for_each(|index| visit(self, Expr::u32(index), part(self, index)?));
        }
        let element = part(self, 0)?;
        self.count_up_to(Expr::u32(count), &mut |builder, index| visit(builder, index, element))
    }

    /// A loop whose body `visit` makes, for each `u32` below `end`.
    pub(super) fn count_up_to(
        &mut self,
        end: Expr,
        visit: &mut dyn FnMut(&mut Self, Expr) -> Result<()>,
    ) -> Result<()> {
        let (index, label) = (self.function.temporary(Type::U32), self.new_label());
        self.push(StmtKind::Assign(index.clone(), Expr::u32(0)));
        let body = self.nested(|builder| {
            let exit = vec![StmtKind::Exit(label).at(builder.at)];
            builder.push(StmtKind::when(index.clone().compare(Binary::Ge, end), exit));
            visit(builder, index.clone())?;
            builder.push(StmtKind::Assign(index.clone(), index.clone().binary(Binary::Add, Expr::u32(1))));
            Ok(())
        })?;
        self.push(StmtKind::Loop { label, condition: None, body });
        Ok(())
    }
}

fn bitcast(operand: Expr, ty: Type) -> Result<Expr> {
    let size = |ty: Type| {
        ty.shape().filter(|shape| shape.0 != Scalar::Bool).map(|(scalar, count)| scalar.bytes() * u32::from(count))
    };
    if size(ty).is_none() || size(ty) != size(operand.ty) { Err(mismatch()) } else { Ok(operand.bitcast(ty)) }
}
