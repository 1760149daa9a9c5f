//! Atomic instructions (3.3.18). Each is atomic for the whole device, whatever its scope, and its
//! acquire and release semantics become memory barriers.

use super::builder::{Builder, Class, mismatch};
use super::pointer::Target;
use crate::error::{Error, Result};
use crate::ir::{self, Atomic, Expr, ImageAction, ImageOp, MemoryOp, Scalar, Semantics, StmtKind, Type};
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
        let pointer = self.pointer(inst.word(0)?)?;
        let ty = class.map_or(Ok(pointer.pointee.ty), |class| class.of(pointer.pointee.ty))?;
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
        let old = match pointer.target {
            Target::Bytes(bytes) if op != Op::AtomicLoad && self.refuse_write(&bytes) => Expr::zero(ty),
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
            Target::Place(_) => {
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
}
