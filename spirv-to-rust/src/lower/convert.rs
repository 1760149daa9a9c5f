//! Conversions: those that the module asks for, and those between two views of one value.

use super::builder::{Builder, Class, mismatch};
use crate::error::{Error, Result};
use crate::ir::{self, Binary, Builtin, Expr, Label, Scalar, StmtKind, Type};
use crate::read::Instruction;
use rspirv::spirv::{Decoration, FPRoundingMode, Op};

/// Longer arrays are copied by a loop.
const UNROLLED: u32 = 4;

impl Builder<'_, '_> {
    pub(super) fn conversion(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        let (from, to) = match op {
            Op::ConvertFToU => (Class::Float, Class::Unsigned),
            Op::ConvertFToS => (Class::Float, Class::Signed),
            Op::ConvertSToF => (Class::Signed, Class::Float),
            Op::ConvertUToF => (Class::Unsigned, Class::Float),
            Op::UConvert | Op::ConvertPtrToU | Op::ConvertUToPtr => (Class::Unsigned, Class::Integer),
            Op::SConvert => (Class::Signed, Class::Integer),
            Op::FConvert => (Class::Float, Class::Float),
            Op::Bitcast => return self.bitcast(inst).map(|()| true),
            _ => return Ok(false),
        };
        let operand = self.operand_in(inst, 0, from)?;
        let scalar = to.of(self.result_type(inst)?)?.scalar().ok_or_else(mismatch)?;
        let mode = self.lowering.spirv.annotations.of(inst.id).get(Decoration::FPRoundingMode);
        let value = match mode.and_then(FPRoundingMode::from_u32) {
            None | Some(FPRoundingMode::RTE) => operand.convert(scalar),
            Some(mode) if op == Op::FConvert => self.round_toward(mode, operand, scalar),
            Some(mode) => return Err(Error::unsupported(format_args!("Op{op:?} with the rounding mode {mode:?}"))),
        };
        self.define(inst, value).map(|()| true)
    }

    /// Converts to the nearest float, and moves to its neighbour if that was the wrong way.
    fn round_toward(&mut self, mode: FPRoundingMode, exact: Expr, to: Scalar) -> Expr {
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

    fn bitcast(&mut self, inst: &Instruction) -> Result<()> {
        let (operand, ty) = (self.operand(inst, 0)?, self.result_type(inst)?);
        let size = |ty: Type| {
            ty.shape().filter(|shape| shape.0 != Scalar::Bool).map(|(scalar, count)| scalar.bytes() * u32::from(count))
        };
        if size(ty).is_none() || size(ty) != size(operand.ty) {
            return Err(mismatch());
        }
        self.define(inst, operand.bitcast(ty))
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
        let (index, label) = (self.function.temporary(Type::U32), Label(self.next_label));
        self.next_label += 1;
        self.push(StmtKind::Assign(index.clone(), Expr::u32(0)));
        let body = self.nested(|builder| {
            let exit = vec![StmtKind::Exit(label).at(builder.at)];
            builder.push(StmtKind::when(index.clone().compare(Binary::Ge, Expr::u32(count)), exit));
            visit(builder, index.clone(), part(builder, 0)?)?;
            builder.push(StmtKind::Assign(index.clone(), index.clone().binary(Binary::Add, Expr::u32(1))));
            Ok(())
        })?;
        self.push(StmtKind::Loop { label, condition: None, body });
        Ok(())
    }
}
