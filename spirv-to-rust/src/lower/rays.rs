//! The instructions of SPV_KHR_ray_query and SPV_KHR_ray_tracing.

use super::builder::{Builder, mismatch};
use super::pointer::Target;
use crate::error::{Error, Result, ensure};
use crate::ir::{
    self, Binary, Check, Decision, Expr, Global, Id, RayAction, RayKind, RayOp, Scalar, Stage, StageOp, StmtKind, Type,
};
use crate::read::Instruction;
use rspirv::spirv::Op;

/// Higher kinds are the implementation's (VUID-RuntimeSpirv-OpReportIntersectionKHR-06998).
const HIGHEST_HIT_KIND: u32 = 127;

fn action_of(op: Op) -> Option<RayAction> {
    use RayAction::*;
    Some(match op {
        Op::RayQueryInitializeKHR => Initialize,
        Op::RayQueryProceedKHR => Proceed,
        Op::RayQueryTerminateKHR => Terminate,
        Op::RayQueryConfirmIntersectionKHR => ConfirmIntersection,
        Op::RayQueryGenerateIntersectionKHR => GenerateIntersection,
        Op::RayQueryGetRayTMinKHR => Tmin,
        Op::RayQueryGetRayFlagsKHR => Flags,
        Op::RayQueryGetWorldRayOriginKHR => WorldRayOrigin,
        Op::RayQueryGetWorldRayDirectionKHR => WorldRayDirection,
        Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR => CandidateAabbOpaque,
        Op::RayQueryGetIntersectionTypeKHR => IntersectionType,
        Op::RayQueryGetIntersectionTKHR => T,
        Op::RayQueryGetIntersectionInstanceCustomIndexKHR => InstanceCustomIndex,
        Op::RayQueryGetIntersectionInstanceIdKHR => InstanceId,
        Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => InstanceHitGroup,
        Op::RayQueryGetIntersectionGeometryIndexKHR => GeometryIndex,
        Op::RayQueryGetIntersectionPrimitiveIndexKHR => PrimitiveIndex,
        Op::RayQueryGetIntersectionObjectRayOriginKHR => ObjectRayOrigin,
        Op::RayQueryGetIntersectionObjectRayDirectionKHR => ObjectRayDirection,
        Op::RayQueryGetIntersectionObjectToWorldKHR => ObjectToWorld,
        Op::RayQueryGetIntersectionWorldToObjectKHR => WorldToObject,
        Op::RayQueryGetIntersectionBarycentricsKHR => Barycentrics,
        Op::RayQueryGetIntersectionFrontFaceKHR => FrontFace,
        Op::RayQueryGetIntersectionTriangleVertexPositionsKHR => TriangleVertexPositions,
        Op::ConvertUToAccelerationStructureKHR => StructureAt,
        Op::TraceRayKHR => TraceRay,
        Op::ExecuteCallableKHR => ExecuteCallable,
        Op::ReportIntersectionKHR => ReportIntersection,
        _ => return None,
    })
}

impl Builder<'_, '_> {
    pub(super) fn ray(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        let Some(action) = action_of(op) else { return Ok(false) };
        self.lowering.require_rays(&inst.name())?;
        let properties = action.properties();
        let operands = (0..).zip(properties.operands).map(|(index, &ty)| self.ray_operand(inst, index, ty));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        let mut op = self.ray_op(action);
        let named = [Type::AccelerationStructure, Type::RayQuery].map(|ty| operands.iter().find(|it| it.ty == ty));
        op.name = named.into_iter().flatten().next().map(|it| self.describe(it)).unwrap_or_default().into();
        if properties.kind == RayKind::ReadsIntersection {
            let intersection = self.lowering.constant_integer(inst.word(1)?)?;
            ensure!(matches!(intersection, 0 | 1), "the intersection is neither the candidate nor the committed one");
            op.is_committed = intersection == 1;
        }
        let expr = |op, ty| Expr::new(ir::Op::Ray(Box::new(op)), operands.clone(), ty);
        match (action, properties.result) {
            (RayAction::ReportIntersection, _) => self.report_intersection(inst, operands)?,
            (RayAction::TraceRay | RayAction::ExecuteCallable, _) => {
                self.require_stages(inst, &[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss, Stage::Callable])?;
                let data = self.passed_variable(inst.word(operands.len())?)?;
                let place = self.lowering.module.place_of(data);
                self.assign(place.clone(), expr(RayOp { data: Some(data), ..op }, place.ty))?;
            }
            (_, Some(Type::Void)) => self.push(StmtKind::Eval(expr(op, Type::Void))),
            (_, result) => {
                let ty =
                    result.unwrap_or_else(|| self.lowering.module.types.array(Type::Vector(Scalar::F32, 3), Some(3)));
                let value = expr(op, ty);
                // To change its signedness would repeat an array, or bury the operation's effect in an operand.
                let value = if ty == self.result_type(inst)? { value } else { self.materialize(value) };
                self.define(inst, value)?;
            }
        }
        Ok(true)
    }

    /// `OpIgnoreIntersectionKHR` and `OpTerminateRayKHR`, which a return must follow.
    pub(super) fn end_any_hit(&mut self, inst: &Instruction, decision: Decision) -> Result<()> {
        self.lowering.require_rays(&inst.name())?;
        self.require_stages(inst, &[Stage::AnyHit])?;
        let place = self.lowering.decision(decision);
        self.assign(place, Expr::bool(true))?;
        self.stage_operation(StageOp::End, inst)
    }

    fn ray_op(&self, action: RayAction) -> RayOp {
        RayOp { action, is_committed: false, name: "".into(), data: None, at: self.at }
    }

    fn require_stages(&self, inst: &Instruction, allowed: &[Stage]) -> Result<()> {
        match self.stages.iter().find(|stage| !allowed.contains(stage)) {
            Some(stage) => Err(Error::unsupported(format_args!("{} in the {} stage", inst.name(), stage.name()))),
            None => Ok(()),
        }
    }

    fn ray_operand(&mut self, inst: &Instruction, index: usize, ty: Type) -> Result<Expr> {
        match ty {
            Type::RayQuery => match self.pointer(inst.word(index)?)?.target {
                Target::Place(place) if place.ty == ty => match place.root().op {
                    ir::Op::Local(_) => Ok(place),
                    ir::Op::Global(id) if self.lowering.module.globals[id].changes() => Ok(place),
                    _ => Err(Error::invalid("a ray query is neither a local nor a private variable")),
                },
                _ => Err(mismatch()),
            },
            Type::U64 => match self.operand(inst, index)? {
                address if address.ty.is_integer() && self.types().bytes(address.ty) == 8 => Ok(address.bitcast(ty)),
                _ => Err(mismatch()),
            },
            _ => self.operand_as(inst, index, ty),
        }
    }

    /// The variable that the last operand of a call of other shaders must be.
    fn passed_variable(&mut self, pointer: u32) -> Result<Id<Global>> {
        match self.pointer(pointer)?.target {
            Target::Place(Expr { op: ir::Op::Global(id), .. })
                if self.lowering.module.globals[id].ray_role.is_some()
                    && self.lowering.module.globals[id].changes() =>
            {
                Ok(id)
            }
            _ => Err(Error::unsupported("a payload that is not a whole variable in a payload's storage class")),
        }
    }

    /// A hit outside the ray is rejected at once. One that is accepted shortens the ray, and may end the shader.
    fn report_intersection(&mut self, inst: &Instruction, operands: Vec<Expr>) -> Result<()> {
        self.require_stages(inst, &[Stage::Intersection])?;
        if self.attributes.len() > 1 {
            return Err(Error::unsupported("an intersection shader with several variables of hit attributes"));
        }
        let (t, kind, data) = (operands[0].clone(), operands[1].clone(), self.attributes.first().copied());
        if kind.as_literal().is_none_or(|kind| kind > HIGHEST_HIT_KIND.into()) {
            let is_reserved = kind.clone().compare(Binary::Gt, Expr::u32(HIGHEST_HIT_KIND));
            self.report_if(
                is_reserved,
                Check::InvalidRay,
                "",
                "its hit kind is {}, but 127 is the highest",
                vec![kind.clone()],
            );
        }
        let [tmin, tmax] = self.lowering.ray_interval();
        let is_accepted = self.function.temporary(Type::BOOL);
        self.assign(is_accepted.clone(), Expr::bool(false))?;
        let ray = |op, operands| Expr::new(ir::Op::Ray(Box::new(op)), operands, Type::BOOL);
        let accept = self.nested(|builder| {
            builder.assign(tmax.clone(), t.clone())?;
            for (decision, value) in Decision::OF_INTERSECTION.into_iter().zip([Expr::bool(true), t.clone(), kind]) {
                let place = builder.lowering.decision(decision);
                builder.assign(place, value)?;
            }
            if let Some(input) = data {
                let [output, input] =
                    [builder.lowering.output_of(input), input].map(|id| builder.lowering.module.place_of(id));
                builder.assign(output, input)?;
            }
            let end = builder.nested(|builder| {
                builder.stage_operation(StageOp::End, inst)?;
                let result = builder.function.result;
                builder.push(StmtKind::Return((result != Type::Void).then(|| Expr::zero(result))));
                Ok(())
            })?;
            builder.push(StmtKind::when(ray(builder.ray_op(RayAction::HasEnded), vec![]), end));
            Ok(())
        })?;
        let offer = self.nested(|builder| {
            let op = RayOp { data, ..builder.ray_op(RayAction::ReportIntersection) };
            builder.assign(is_accepted.clone(), ray(op, operands))?;
            builder.push(StmtKind::when(is_accepted.clone(), accept));
            Ok(())
        })?;
        let is_within = tmin.compare(Binary::Le, t.clone()).binary(Binary::And, t.compare(Binary::Le, tmax));
        self.push(StmtKind::when(is_within, offer));
        self.define(inst, is_accepted)
    }
}
