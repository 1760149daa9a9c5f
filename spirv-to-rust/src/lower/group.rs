//! Instructions that involve other invocations: barriers, derivatives and group operations.

use super::builder::{Builder, Class, mismatch};
use crate::error::{Error, Result};
use crate::ir::{self, Binary, BuiltIn, Expr, Fold, GroupOp, Scalar, StmtKind, Type};
use crate::read::Instruction;
use rspirv::spirv::{GroupOperation, Op, Scope};

const BALLOT: Type = Type::Vector(Scalar::U32, 4);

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

/// What an operation within a subgroup takes and gives.
enum Form {
    /// From a `bool` to the type.
    Vote(Type),
    /// From a value and so many `u32`s to a value.
    Exchange(usize),
    Derivative,
    /// From a value to a `bool`.
    Test,
    /// From a ballot and so many `u32`s to the type, without waiting.
    Ballot(usize, Type),
}

/// The runtime's name, the form, and whether the first operand is a scope.
fn rule(op: Op) -> Option<(&'static str, Form, bool)> {
    use Form::*;
    Some(match op {
        Op::DPdx | Op::DPdxFine => ("dpdx", Derivative, false),
        Op::DPdy | Op::DPdyFine => ("dpdy", Derivative, false),
        Op::Fwidth | Op::FwidthFine => ("fwidth", Derivative, false),
        Op::DPdxCoarse => ("dpdx_coarse", Derivative, false),
        Op::DPdyCoarse => ("dpdy_coarse", Derivative, false),
        Op::FwidthCoarse => ("fwidth_coarse", Derivative, false),
        Op::GroupNonUniformAll | Op::GroupAll => ("subgroup_all", Vote(Type::BOOL), true),
        Op::GroupNonUniformAny | Op::GroupAny => ("subgroup_any", Vote(Type::BOOL), true),
        Op::GroupNonUniformAllEqual => ("subgroup_all_equal", Test, true),
        Op::GroupNonUniformBallot => ("subgroup_ballot", Vote(BALLOT), true),
        Op::GroupNonUniformBroadcastFirst => ("subgroup_broadcast_first", Exchange(0), true),
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle | Op::GroupBroadcast => {
            ("subgroup_shuffle", Exchange(1), true)
        }
        Op::GroupNonUniformShuffleXor => ("subgroup_shuffle_xor", Exchange(1), true),
        Op::GroupNonUniformShuffleUp => ("subgroup_shuffle_up", Exchange(1), true),
        Op::GroupNonUniformShuffleDown => ("subgroup_shuffle_down", Exchange(1), true),
        Op::GroupNonUniformRotateKHR => ("subgroup_rotate", Exchange(2), true),
        Op::GroupNonUniformQuadBroadcast => ("quad_broadcast", Exchange(1), true),
        Op::GroupNonUniformQuadSwap => ("quad_swap", Exchange(1), true),
        Op::GroupNonUniformQuadAllKHR => ("quad_all", Vote(Type::BOOL), false),
        Op::GroupNonUniformQuadAnyKHR => ("quad_any", Vote(Type::BOOL), false),
        Op::GroupNonUniformInverseBallot => ("inverse_ballot", Ballot(0, Type::BOOL), true),
        Op::GroupNonUniformBallotBitExtract => ("ballot_bit_extract", Ballot(1, Type::BOOL), true),
        Op::GroupNonUniformBallotFindLSB => ("ballot_find_lsb", Ballot(0, Type::U32), true),
        Op::GroupNonUniformBallotFindMSB => ("ballot_find_msb", Ballot(0, Type::U32), true),
        Op::SubgroupAllKHR => ("subgroup_all", Vote(Type::BOOL), false),
        Op::SubgroupAnyKHR => ("subgroup_any", Vote(Type::BOOL), false),
        Op::SubgroupAllEqualKHR => ("subgroup_all_equal", Test, false),
        Op::SubgroupBallotKHR => ("subgroup_ballot", Vote(BALLOT), false),
        Op::SubgroupFirstInvocationKHR => ("subgroup_broadcast_first", Exchange(0), false),
        Op::SubgroupReadInvocationKHR => ("subgroup_shuffle", Exchange(1), false),
        _ => return None,
    })
}

impl Builder<'_, '_> {
    pub(super) fn group(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        let value = match op {
            // Waiting for everyone at the second half of a split barrier orders at least as much.
            Op::ControlBarrier | Op::ControlBarrierWaitINTEL => {
                let name = if self.spans_workgroup(inst)? { GroupOp::BARRIER } else { GroupOp::SUBGROUP_BARRIER };
                let barrier = self.wait(name, None, vec![], Type::Void);
                self.push(StmtKind::Eval(barrier));
                return Ok(true);
            }
            Op::MemoryBarrier | Op::ControlBarrierArriveINTEL => {
                self.perform(ir::Op::MemoryBarrier, vec![]);
                return Ok(true);
            }
            Op::GroupNonUniformElect => self.wait("subgroup_elect", None, vec![], Type::BOOL),
            Op::GroupNonUniformBallotBitCount => {
                let name = match GroupOperation::from_u32(inst.word(1)?) {
                    Some(GroupOperation::InclusiveScan) => "ballot_inclusive_bit_count",
                    Some(GroupOperation::ExclusiveScan) => "ballot_exclusive_bit_count",
                    _ => "ballot_bit_count",
                };
                self.in_subgroup(name, Form::Ballot(0, Type::U32), &inst.skip(2))?
            }
            Op::GroupAll | Op::GroupAny if self.spans_workgroup(inst)? => {
                let vote = self.operand_as(inst, 1, Type::BOOL)?;
                self.wait(
                    "workgroup_reduce",
                    Some(if op == Op::GroupAll { Fold::And } else { Fold::Or }),
                    vec![vote],
                    Type::BOOL,
                )
            }
            Op::GroupBroadcast if self.spans_workgroup(inst)? => self.workgroup_broadcast(inst)?,
            _ => match (fold(op), rule(op)) {
                (Some((fold, class)), _) => self.fold(inst, fold, class)?,
                (_, Some((_, _, true))) if self.spans_workgroup(inst)? => {
                    return Err(Error::unsupported(format_args!("Op{op:?} on a whole workgroup")));
                }
                (_, Some((name, form, scoped))) => self.in_subgroup(name, form, &inst.skip(scoped.into()))?,
                _ => return Ok(false),
            },
        };
        self.define(inst, value).map(|()| true)
    }

    pub(super) fn wait(&self, name: &'static str, fold: Option<Fold>, args: Vec<Expr>, ty: Type) -> Expr {
        GroupOp::call(name, fold, args, ty, self.at)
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

    fn in_subgroup(&mut self, name: &'static str, form: Form, inst: &Instruction) -> Result<Expr> {
        let first = match form {
            Form::Vote(_) => self.operand_as(inst, 0, Type::BOOL)?,
            Form::Ballot(..) => self.operand_as(inst, 0, BALLOT)?,
            Form::Derivative => self.operand_in(inst, 0, Class::Float)?,
            Form::Exchange(_) | Form::Test => self.shared_value(inst, 0)?,
        };
        let (numbers, ty) = match form {
            Form::Vote(ty) => (0, ty),
            Form::Ballot(numbers, ty) => (numbers, ty),
            Form::Exchange(numbers) => (numbers, first.ty),
            Form::Derivative => (0, first.ty),
            Form::Test => (0, Type::BOOL),
        };
        let mut args = vec![first];
        for index in 1..=numbers {
            // Only the cluster size of a rotation is optional.
            let is_omitted = index == 2 && inst.operands.len() == 2;
            args.push(if is_omitted { Expr::u32(0) } else { self.operand_u32(inst, index)? });
        }
        Ok(match (form, self.result_type(inst)?) {
            (Form::Ballot(_, Type::U32), Type::Scalar(scalar)) => Expr::builtin(name, args, ty).convert(scalar),
            (Form::Ballot(..), _) => Expr::builtin(name, args, ty),
            _ => self.wait(name, None, args, ty),
        })
    }

    fn fold(&mut self, inst: &Instruction, fold: Fold, class: Class) -> Result<Expr> {
        let ty = class.of(self.result_type(inst)?)?;
        let mut args = vec![self.operand_as(inst, 2, ty)?];
        let name = match (GroupOperation::from_u32(inst.word(1)?), self.spans_workgroup(inst)?) {
            (Some(GroupOperation::Reduce), false) => "subgroup_reduce",
            (Some(GroupOperation::InclusiveScan), false) => "subgroup_inclusive",
            (Some(GroupOperation::ExclusiveScan), false) => "subgroup_exclusive",
            (Some(GroupOperation::ClusteredReduce), false) => {
                args.push(self.operand_u32(inst, 3)?);
                "subgroup_clustered"
            }
            (Some(GroupOperation::Reduce), true) => "workgroup_reduce",
            (Some(GroupOperation::InclusiveScan), true) => "workgroup_inclusive",
            (Some(GroupOperation::ExclusiveScan), true) => "workgroup_exclusive",
            (Some(other), _) => {
                return Err(Error::unsupported(format_args!("the group operation {other:?} at this scope")));
            }
            (None, _) => return Err(Error::invalid("the group operation is unknown")),
        };
        Ok(self.wait(name, Some(fold), args, ty))
    }

    fn workgroup_broadcast(&mut self, inst: &Instruction) -> Result<Expr> {
        let value = self.shared_value(inst, 1)?;
        let mut source = self.operand_in(inst, 2, Class::Unsigned)?.convert(Scalar::U32);
        if let Type::Vector(_, count @ ..=3) = source.ty {
            // The invocation with this local id knows its index, and tells the others.
            let id = self.lowering.implied_input("", Some(BuiltIn::LocalInvocationId), Type::Vector(Scalar::U32, 3));
            let index = self.lowering.implied_input("", Some(BuiltIn::LocalInvocationIndex), Type::U32);
            let own =
                id.first_components(count).compare(Binary::Eq, source).reduce("all").select(index, Expr::u32(u32::MAX));
            source = self.wait("workgroup_reduce", Some(Fold::Min), vec![own], Type::U32);
            source = self.hold(source);
        }
        let (ty, source) = (value.ty, self.coerce(source, Type::U32)?);
        Ok(self.wait("workgroup_broadcast", None, vec![value, source], ty))
    }
}
