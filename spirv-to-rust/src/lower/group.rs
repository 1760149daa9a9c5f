//! Instructions that involve other invocations: barriers, derivatives and group operations.

use super::builder::{Builder, Class, mismatch};
use crate::error::{Error, Result};
use crate::ir::{
    self, Binary, BuiltIn, Builtin, Expr, Fold, GroupKind, GroupOp, GroupSignature, Scalar, Signature, Step, Type,
};
use crate::read::Instruction;
use rspirv::spirv::{GroupOperation, Op, Scope};

fn fold(op: Op) -> Option<(Fold, Class)> {
    use Class::*;
    Some(match op {
        Op::GroupNonUniformIAdd | Op::GroupIAdd | Op::GroupIAddNonUniformAMD => (Fold::Add, Integer),
        Op::GroupNonUniformFAdd | Op::GroupFAdd | Op::GroupFAddNonUniformAMD => (Fold::Add, Float),
        Op::GroupNonUniformIMul | Op::GroupIMulKHR => (Fold::Mul, Integer),
        Op::GroupNonUniformFMul | Op::GroupFMulKHR => (Fold::Mul, Float),
        Op::GroupNonUniformSMin | Op::GroupSMin | Op::GroupSMinNonUniformAMD => (Fold::Min, Signed),
        Op::GroupNonUniformUMin | Op::GroupUMin | Op::GroupUMinNonUniformAMD => (Fold::Min, Unsigned),
        Op::GroupNonUniformFMin | Op::GroupFMin | Op::GroupFMinNonUniformAMD => (Fold::Min, Float),
        Op::GroupNonUniformSMax | Op::GroupSMax | Op::GroupSMaxNonUniformAMD => (Fold::Max, Signed),
        Op::GroupNonUniformUMax | Op::GroupUMax | Op::GroupUMaxNonUniformAMD => (Fold::Max, Unsigned),
        Op::GroupNonUniformFMax | Op::GroupFMax | Op::GroupFMaxNonUniformAMD => (Fold::Max, Float),
        Op::GroupNonUniformBitwiseAnd | Op::GroupBitwiseAndKHR => (Fold::And, Integer),
        Op::GroupNonUniformBitwiseOr | Op::GroupBitwiseOrKHR => (Fold::Or, Integer),
        Op::GroupNonUniformBitwiseXor | Op::GroupBitwiseXorKHR => (Fold::Xor, Integer),
        Op::GroupNonUniformLogicalAnd | Op::GroupLogicalAndKHR => (Fold::And, Bool),
        Op::GroupNonUniformLogicalOr | Op::GroupLogicalOrKHR => (Fold::Or, Bool),
        Op::GroupNonUniformLogicalXor | Op::GroupLogicalXorKHR => (Fold::Xor, Bool),
        _ => return None,
    })
}

/// An operation within a quad or a subgroup, and whether its first operand is a scope.
fn within_subgroup(op: Op) -> Option<(GroupKind, bool)> {
    Some(match op {
        Op::DPdx | Op::DPdxFine => (GroupKind::Dpdx, false),
        Op::DPdy | Op::DPdyFine => (GroupKind::Dpdy, false),
        Op::Fwidth | Op::FwidthFine => (GroupKind::Fwidth, false),
        Op::DPdxCoarse => (GroupKind::DpdxCoarse, false),
        Op::DPdyCoarse => (GroupKind::DpdyCoarse, false),
        Op::FwidthCoarse => (GroupKind::FwidthCoarse, false),
        Op::GroupNonUniformAll | Op::GroupAll => (GroupKind::SubgroupAll, true),
        Op::GroupNonUniformAny | Op::GroupAny => (GroupKind::SubgroupAny, true),
        Op::GroupNonUniformAllEqual => (GroupKind::SubgroupAllEqual, true),
        Op::GroupNonUniformBallot => (GroupKind::SubgroupBallot, true),
        Op::GroupNonUniformBroadcastFirst => (GroupKind::SubgroupBroadcastFirst, true),
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle | Op::GroupBroadcast => {
            (GroupKind::SubgroupShuffle, true)
        }
        Op::GroupNonUniformShuffleXor => (GroupKind::SubgroupShuffleXor, true),
        Op::GroupNonUniformShuffleUp => (GroupKind::SubgroupShuffleUp, true),
        Op::GroupNonUniformShuffleDown => (GroupKind::SubgroupShuffleDown, true),
        Op::GroupNonUniformRotateKHR => (GroupKind::SubgroupRotate, true),
        Op::GroupNonUniformQuadBroadcast => (GroupKind::QuadBroadcast, true),
        Op::GroupNonUniformQuadSwap => (GroupKind::QuadSwap, true),
        Op::GroupNonUniformQuadAllKHR => (GroupKind::QuadAll, false),
        Op::GroupNonUniformQuadAnyKHR => (GroupKind::QuadAny, false),
        Op::SubgroupAllKHR => (GroupKind::SubgroupAll, false),
        Op::SubgroupAnyKHR => (GroupKind::SubgroupAny, false),
        Op::SubgroupAllEqualKHR => (GroupKind::SubgroupAllEqual, false),
        Op::SubgroupBallotKHR => (GroupKind::SubgroupBallot, false),
        Op::SubgroupFirstInvocationKHR => (GroupKind::SubgroupBroadcastFirst, false),
        Op::SubgroupReadInvocationKHR => (GroupKind::SubgroupShuffle, false),
        _ => return None,
    })
}

/// An operation that only reads a ballot. Its first operand is a scope.
fn on_ballot(op: Op) -> Option<Builtin> {
    Some(match op {
        Op::GroupNonUniformInverseBallot => Builtin::InverseBallot,
        Op::GroupNonUniformBallotBitExtract => Builtin::BallotBitExtract,
        Op::GroupNonUniformBallotFindLSB => Builtin::BallotFindLsb,
        Op::GroupNonUniformBallotFindMSB => Builtin::BallotFindMsb,
        _ => return None,
    })
}

impl Builder<'_, '_> {
    pub(super) fn group(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        let value = match op {
            // A split barrier becomes a whole one at its second half, which orders at least as much.
            Op::ControlBarrier | Op::ControlBarrierWaitINTEL => {
                let kind = if self.spans_workgroup(inst)? { GroupKind::Barrier } else { GroupKind::SubgroupBarrier };
                let step = Step { at: self.at, semantics: self.control_barrier_semantics(inst), ..Step::default() };
                self.perform(ir::Op::Group(GroupOp { kind, fold: None, step }), vec![]);
                return Ok(true);
            }
            Op::MemoryBarrier | Op::ControlBarrierArriveINTEL => {
                let semantics = self.barrier_semantics(inst, usize::from(op != Op::MemoryBarrier));
                self.perform(ir::Op::MemoryBarrier(semantics), vec![]);
                return Ok(true);
            }
            Op::GroupNonUniformElect => self.group_operation(GroupKind::SubgroupElect, None, vec![], Type::BOOL),
            Op::GroupNonUniformBallotBitCount => {
                let builtin = match GroupOperation::from_u32(inst.word(1)?) {
                    Some(GroupOperation::InclusiveScan) => Builtin::BallotInclusiveBitCount,
                    Some(GroupOperation::ExclusiveScan) => Builtin::BallotExclusiveBitCount,
                    _ => Builtin::BallotBitCount,
                };
                self.read_ballot(builtin, &inst.skip(2))?
            }
            Op::GroupAll | Op::GroupAny if self.spans_workgroup(inst)? => {
                let vote = self.operand_as(inst, 1, Type::BOOL)?;
                self.group_operation(
                    GroupKind::WorkgroupReduce,
                    Some(if op == Op::GroupAll { Fold::And } else { Fold::Or }),
                    vec![vote],
                    Type::BOOL,
                )
            }
            Op::GroupBroadcast if self.spans_workgroup(inst)? => self.workgroup_broadcast(inst)?,
            _ => match (fold(op), within_subgroup(op), on_ballot(op)) {
                (Some((fold, class)), ..) => self.fold(inst, fold, class)?,
                (_, Some((_, true)), _) | (.., Some(_)) if self.spans_workgroup(inst)? => {
                    return Err(Error::unsupported(format_args!("Op{op:?} on a whole workgroup")));
                }
                (_, Some((kind, is_scoped)), _) => self.in_subgroup(kind, &inst.skip(is_scoped.into()))?,
                (.., Some(builtin)) => self.read_ballot(builtin, &inst.skip(1))?,
                _ => return Ok(false),
            },
        };
        if value.args.iter().any(|operand| operand.ty.is_small_float()) {
            return Err(Error::unsupported(format_args!("Op{op:?} on bfloat16 or 8-bit floats")));
        }
        self.define_computed(inst, value).map(|()| true)
    }

    pub(super) fn group_operation(&self, kind: GroupKind, fold: Option<Fold>, args: Vec<Expr>, ty: Type) -> Expr {
        GroupOp::call(kind, fold, args, ty, self.at)
    }

    /// Whether the scope in the first operand is wider than a subgroup.
    fn spans_workgroup(&self, inst: &Instruction) -> Result<bool> {
        let scope = self.lowering.constant_integer(inst.word(0)?)?;
        Ok(scope != Scope::Subgroup as i64 && scope != Scope::Invocation as i64)
    }

    fn shared_value(&mut self, inst: &Instruction, index: usize) -> Result<Expr> {
        let value = self.operand(inst, index)?;
        if value.ty.shape().is_some() { Ok(value) } else { Err(mismatch()) }
    }

    /// `inst` starts at the operand after the scope.
    fn in_subgroup(&mut self, kind: GroupKind, inst: &Instruction) -> Result<Expr> {
        let (first, numbers, result) = match kind.properties().signature {
            GroupSignature::Nothing => return Ok(self.group_operation(kind, None, vec![], Type::Void)),
            GroupSignature::Election => return Ok(self.group_operation(kind, None, vec![], Type::BOOL)),
            GroupSignature::Vote(result) => (self.operand_as(inst, 0, Type::BOOL)?, 0, Some(result)),
            GroupSignature::Comparison => (self.shared_value(inst, 0)?, 0, Some(Type::BOOL)),
            GroupSignature::Derivative { .. } => (self.operand_in(inst, 0, Class::Float)?, 0, None),
            GroupSignature::Exchange(numbers) | GroupSignature::Folding(numbers) => {
                (self.shared_value(inst, 0)?, numbers, None)
            }
            GroupSignature::OfMatrixType(_)
            | GroupSignature::HeldElement
            | GroupSignature::Gathering
            | GroupSignature::MatrixProduct => {
                return Err(mismatch());
            }
        };
        let ty = result.unwrap_or(first.ty);
        let mut args = vec![first];
        for index in 1..=numbers {
            // Only the cluster size of a rotation is optional.
            let is_omitted = index == 2 && inst.operands.len() == 2;
            args.push(if is_omitted { Expr::u32(0) } else { self.operand_u32(inst, index)? });
        }
        Ok(self.group_operation(kind, None, args, ty))
    }

    /// `inst` starts at the ballot.
    fn read_ballot(&mut self, builtin: Builtin, inst: &Instruction) -> Result<Expr> {
        let Signature::Fixed(operands, ty) = builtin.properties().signature else { return Err(mismatch()) };
        let mut args = vec![self.operand_as(inst, 0, Type::BALLOT)?];
        for index in 1..operands.len() {
            args.push(self.operand_u32(inst, index)?);
        }
        let value = Expr::builtin(builtin, args, ty);
        // A count or a position may be an integer of any width.
        Ok(match (ty, self.result_type(inst)?) {
            (Type::U32, Type::Scalar(scalar)) => value.convert(scalar),
            _ => value,
        })
    }

    fn fold(&mut self, inst: &Instruction, fold: Fold, class: Class) -> Result<Expr> {
        let ty = class.of(self.result_type(inst)?)?;
        let mut args = vec![self.operand_as(inst, 2, ty)?];
        let kind = match (GroupOperation::from_u32(inst.word(1)?), self.spans_workgroup(inst)?) {
            (Some(GroupOperation::Reduce), false) => GroupKind::SubgroupReduce,
            (Some(GroupOperation::InclusiveScan), false) => GroupKind::SubgroupInclusive,
            (Some(GroupOperation::ExclusiveScan), false) => GroupKind::SubgroupExclusive,
            (Some(GroupOperation::ClusteredReduce), false) => {
                args.push(self.operand_u32(inst, 3)?);
                GroupKind::SubgroupClustered
            }
            (Some(GroupOperation::Reduce), true) => GroupKind::WorkgroupReduce,
            (Some(GroupOperation::InclusiveScan), true) => GroupKind::WorkgroupInclusive,
            (Some(GroupOperation::ExclusiveScan), true) => GroupKind::WorkgroupExclusive,
            (Some(other), _) => {
                return Err(Error::unsupported(format_args!("the group operation {other:?} at this scope")));
            }
            (None, _) => return Err(Error::invalid("the group operation is unknown")),
        };
        Ok(self.group_operation(kind, Some(fold), args, ty))
    }

    fn workgroup_broadcast(&mut self, inst: &Instruction) -> Result<Expr> {
        let value = self.shared_value(inst, 1)?;
        let mut source = self.operand_in(inst, 2, Class::Unsigned)?.convert(Scalar::U32);
        if let Type::Vector(_, count @ ..=3) = source.ty {
            // The invocation with this local id knows its index, and tells the others.
            let id = self.lowering.implied_input("", Some(BuiltIn::LocalInvocationId), Type::Vector(Scalar::U32, 3));
            let index = self.lowering.implied_input("", Some(BuiltIn::LocalInvocationIndex), Type::U32);
            let own = id
                .first_components(count)
                .compare(Binary::Eq, source)
                .reduce(Builtin::All)
                .select(index, Expr::u32(u32::MAX));
            source = self.group_operation(GroupKind::WorkgroupReduce, Some(Fold::Min), vec![own], Type::U32);
            source = self.materialize(source);
        }
        let (ty, source) = (value.ty, self.coerce(source, Type::U32)?);
        Ok(self.group_operation(GroupKind::WorkgroupBroadcast, None, vec![value, source], ty))
    }
}
