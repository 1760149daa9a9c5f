//! Atomic instructions (3.3.18). Each is atomic for the whole device, whatever its scope, and its
//! acquire and release semantics become memory barriers.

use super::builder::{Builder, Class, mismatch};
use super::bytes::Bytes;
use super::pointer::Target;
use crate::error::{Error, Result};
use crate::ir::{
    self, Atomic, Binary, Builtin, Expr, ImageAction, ImageOp, MemoryOp, Scalar, Semantics, StmtKind, Type,
};
use crate::read::Instruction;
use rspirv::spirv::Op;

impl Builder<'_, '_> {
    pub(super) fn atomic(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        // Compare-and-exchange has no `Atomic`, and an instruction without a class takes any number.
        let (atomic, class) = match op {
            Op::AtomicLoad => (Some(Atomic::Load), None),
            Op::AtomicStore | Op::AtomicExchange => (Some(Atomic::Exchange), None),
            Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => (None, Some(Class::Integer)),
            Op::AtomicIAdd | Op::AtomicIIncrement => (Some(Atomic::Add), Some(Class::Integer)),
            Op::AtomicISub | Op::AtomicIDecrement => (Some(Atomic::Sub), Some(Class::Integer)),
            Op::AtomicSMin => (Some(Atomic::Min), Some(Class::Signed)),
            Op::AtomicUMin => (Some(Atomic::Min), Some(Class::Unsigned)),
            Op::AtomicSMax => (Some(Atomic::Max), Some(Class::Signed)),
            Op::AtomicUMax => (Some(Atomic::Max), Some(Class::Unsigned)),
            Op::AtomicAnd => (Some(Atomic::And), Some(Class::Integer)),
            Op::AtomicOr => (Some(Atomic::Or), Some(Class::Integer)),
            Op::AtomicXor => (Some(Atomic::Xor), Some(Class::Integer)),
            Op::AtomicFAddEXT => (Some(Atomic::Add), Some(Class::Float)),
            Op::AtomicFMinEXT => (Some(Atomic::Min), Some(Class::Float)),
            Op::AtomicFMaxEXT => (Some(Atomic::Max), Some(Class::Float)),
            _ => return Ok(false),
        };
        let accessed = if op == Op::AtomicStore { self.value(inst.word(3)?)?.ty.id } else { inst.ty };
        let pointer = self.pointer_for(inst.word(0)?, accessed)?;
        let ty = class.map_or(Ok(pointer.pointee.ty), |class| class.of(pointer.pointee.ty))?;
        let ty = if ty.is_float() { Class::Float.of(ty)? } else { ty };
        let Type::Scalar(scalar @ (Scalar::Float(_) | Scalar::Int(32..) | Scalar::Uint(32..))) = ty else {
            return Err(Error::unsupported(format_args!("Op{op:?} on other than a float or a 32- or 64-bit integer")));
        };
        let operands = match op {
            Op::AtomicLoad => vec![Expr::zero(ty)],
            Op::AtomicIIncrement | Op::AtomicIDecrement => vec![Expr::number(ty, 1)],
            _ if atomic.is_none() => vec![self.operand_as(inst, 5, ty)?, self.operand_as(inst, 4, ty)?],
            _ => vec![self.operand_as(inst, 3, ty)?],
        };
        let semantics = self.semantics(inst, 1);
        if semantics.releases {
            self.perform(ir::Op::MemoryBarrier(Semantics { acquires: false, ..semantics }), vec![]);
        }
        let has_modes = class == Some(Class::Float)
            && (self.modes.flush_to_zero.has(ty) || op == Op::AtomicFAddEXT && self.modes.toward_zero.has(ty));
        let old = match pointer.target {
            Target::Bytes(bytes) if op != Op::AtomicLoad && self.refuse_write(&bytes) => Expr::zero(ty),
            Target::Bytes(bytes) if has_modes => self.update_under_modes(op, inst, &bytes, operands[0].clone())?,
            Target::Texel(..) if has_modes => {
                return Err(Error::unsupported(format_args!(
                    "Op{op:?} on an image under RoundingModeRTZ or DenormFlushToZero"
                )));
            }
            Target::Bytes(bytes) => {
                self.access(&bytes, atomic.map_or(MemoryOp::CompareExchange, MemoryOp::Atomic), ty, operands, ty)
            }
            Target::Texel(lookup, args) => {
                let texel = self.lowering.module.image_uses[lookup.image].shape.texel;
                if texel.bits() != scalar.bits() || texel.is_float() != scalar.is_float() {
                    return Err(mismatch());
                }
                let action = atomic.map_or(ImageAction::CompareExchange, ImageAction::Atomic);
                Expr::new(
                    ir::Op::Image(Box::new(ImageOp { action, at: self.at, ..lookup })),
                    [args, operands].concat(),
                    ty,
                )
            }
            Target::Place(_) | Target::InValue(_) => {
                return Err(Error::unsupported("an atomic on other than a buffer, an image or workgroup memory"));
            }
        };
        if op == Op::AtomicStore {
            self.push(StmtKind::Eval(old));
        } else {
            let old = self.materialize(old);
            self.define_inline(inst, old)?;
        }
        if semantics.acquires {
            self.perform(ir::Op::MemoryBarrier(Semantics { releases: false, ..semantics }), vec![]);
        }
        Ok(true)
    }

    /// The runtime's atomics know no float modes, so this is a loop of compare-and-exchange. It gives the old value.
    fn update_under_modes(&mut self, op: Op, inst: &Instruction, bytes: &Bytes, value: Expr) -> Result<Expr> {
        let (ty, label) = (value.ty, self.new_label());
        let bits = ty.with_scalar(Scalar::Uint(ty.scalar().map_or(0, Scalar::bits)));
        let (guess, found) = (self.function.temporary(bits), self.function.temporary(bits));
        let operation = match op {
            Op::AtomicFAddEXT => ir::Op::Binary(Binary::Add),
            Op::AtomicFMinEXT => ir::Op::Builtin(Builtin::NMin),
            _ => ir::Op::Builtin(Builtin::NMax),
        };
        self.push(StmtKind::Assign(guess.clone(), Expr::zero(bits)));
        let body = self.nested(|builder| {
            let new = builder.under_modes(inst, Expr::new(operation, vec![guess.clone().bitcast(ty), value], ty));
            let operands = vec![guess.clone(), new.bitcast(bits)];
            let exchange = builder.access(bytes, MemoryOp::CompareExchange, bits, operands, bits);
            builder.push(StmtKind::Assign(found.clone(), exchange));
            let exit = vec![StmtKind::Exit(label).at(builder.at)];
            builder.push(StmtKind::when(found.clone().compare(Binary::Eq, guess.clone()), exit));
            builder.push(StmtKind::Assign(guess.clone(), found));
            Ok(())
        })?;
        self.push(StmtKind::Loop { label, condition: None, body });
        Ok(guess.bitcast(ty))
    }
}
