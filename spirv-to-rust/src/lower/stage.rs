//! Instructions that belong to one stage of the pipeline, and assertions.

use super::builder::{Builder, mismatch};
use crate::error::Result;
use crate::ir::{self, Check, Expr, StageOp, StmtKind, Type};
use crate::read::Instruction;
use rspirv::spirv::Op;

impl Builder<'_, '_> {
    pub(super) fn stage(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        match op {
            Op::DemoteToHelperInvocation => self.stage_operation(StageOp::Demote, inst)?,
            Op::IsHelperInvocationEXT => {
                self.define(inst, Expr::new(ir::Op::Stage(StageOp::IsHelper, self.at), vec![], Type::BOOL))?
            }
            Op::EmitVertex => self.perform(ir::Op::Stage(StageOp::EmitVertex, self.at), vec![Expr::u32(0)]),
            Op::EndPrimitive => self.perform(ir::Op::Stage(StageOp::EndPrimitive, self.at), vec![Expr::u32(0)]),
            Op::EmitStreamVertex => self.stage_operation(StageOp::EmitVertex, inst)?,
            Op::EndStreamPrimitive => self.stage_operation(StageOp::EndPrimitive, inst)?,
            Op::SetMeshOutputsEXT => self.stage_operation(StageOp::SetMeshOutputs, inst)?,
            // The fragments of a pixel run one after another, in the order of their primitives.
            Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {}
            Op::ColorAttachmentReadEXT => {
                let (scalar, count) = self.result_type(inst)?.shape().ok_or_else(mismatch)?;
                let color @ Expr { ty: Type::Vector(_, 4), .. } = self.operand(inst, 0)? else {
                    return Err(mismatch());
                };
                self.define(inst, color.first_components(count).convert(scalar))?;
            }
            Op::DepthAttachmentReadEXT => {
                let depth = self.lowering.implied_input("attachment_depth", None, Type::F32);
                self.define(inst, depth)?;
            }
            Op::StencilAttachmentReadEXT => {
                let stencil = self.lowering.implied_input("attachment_stencil", None, Type::U32);
                self.define(inst, stencil)?;
            }
            Op::AssumeTrueKHR => {
                let fails = self.operand_as(inst, 0, Type::BOOL)?.not();
                let report = self.nested(|builder| {
                    builder.report(Check::Assertion, "an assumption (OpAssumeTrueKHR) is false");
                    Ok(())
                })?;
                self.push(StmtKind::when(fails, report));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Performs a stage operation on the instruction's first operands.
    pub(super) fn stage_operation(&mut self, op: StageOp, inst: &Instruction) -> Result<()> {
        let operands = (0..op.properties().arity).map(|index| self.operand_u32(inst, index)).collect::<Result<_>>()?;
        self.perform(ir::Op::Stage(op, self.at), operands);
        Ok(())
    }

    pub(super) fn report(&mut self, check: Check, message: &str) {
        self.perform(ir::Op::Report { check, variable: "".into(), message: message.into(), at: self.at }, vec![]);
    }
}
