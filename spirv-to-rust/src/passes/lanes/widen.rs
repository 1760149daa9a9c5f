//! Rewrites expressions for gangs. What is uniform stays scalar, and is broadcast where it meets
//! something varying. An operation that the runtime has no lanes for is left to `scalarize`.

use super::normalize::declare_temporary;
use super::uniformity::Facts;
use crate::ir::{
    Binary, Body, Builtin, Expr, Function, GroupKind, Id, ImageOp, ImageOperand, Label, LaneOp, LaneSupport, Location,
    MemoryOp, Op, OperandInLanes, Scalar, Signature, Stage, StageEffect, StmtKind, TexelsInLanes, Type,
};
use std::collections::HashMap;

/// The version for gangs of each function that has one.
pub type Widened = HashMap<Id<Function>, Id<Function>>;

pub struct Widener<'a> {
    pub facts: Facts<'a>,
    pub widened: &'a Widened,
    /// The function that is being made.
    pub function: Function,
    /// The lanes that are active.
    pub mask: Expr,
    pub at: Location,
    pub free_label: Label,
    /// The statements so far of the body that is being made.
    pub out: Body,
}

pub fn any(mask: &Expr) -> Expr {
    Expr::lanes(LaneOp::Any, vec![mask.clone()], Type::BOOL)
}

pub fn complement(mask: Expr) -> Expr {
    Expr::new(Op::Not, vec![mask], Type::BOOL).varying()
}

/// The operation of `expr`, on other operands.
pub fn with_args(expr: &Expr, args: Vec<Expr>, is_varying: bool) -> Expr {
    Expr { op: expr.op.clone(), args, ty: expr.ty, is_varying }
}

impl Widener<'_> {
    pub fn push(&mut self, kind: StmtKind) {
        self.out.push(kind.at(self.at));
    }

    pub fn new_label(&mut self) -> Label {
        self.free_label.0 += 1;
        Label(self.free_label.0 - 1)
    }

    /// The value as a local that never changes, so that it can be used again later.
    pub fn snapshot(&mut self, value: Expr) -> Expr {
        match value.as_local() {
            Some(local) if !self.function.locals[local].mutable => value,
            _ => declare_temporary(value, &mut self.function, self.at, &mut self.out),
        }
    }

    pub fn evaluate(&mut self, expr: &Expr) {
        // The subgroups of a render are quads, which lie within a gang.
        let is_progress = matches!(&expr.op, Op::Group(group) if group.kind == GroupKind::Progress);
        if !(is_progress && self.facts.stage() == Stage::Fragment) {
            let value = self.value(expr);
            // `Zero` means that a loop over descriptors has pushed the statements already.
            if value.op != Op::Zero {
                self.push(StmtKind::Eval(value));
            }
        }
    }

    pub fn assign(&mut self, place: &Expr, value: &Expr, is_blended: bool) {
        if self.is_scattered(place) {
            return self.scatter(place, value);
        }
        let place = self.value(place);
        let mut value = self.value_as(value, place.is_varying);
        if is_blended {
            value = Expr::lanes(LaneOp::Blend, vec![self.mask.clone(), value, place.clone()], place.ty).varying();
        }
        self.push(StmtKind::Assign(place, value));
    }

    /// The value, broadcast if it must be varying.
    pub fn value_as(&mut self, expr: &Expr, is_varying: bool) -> Expr {
        let value = self.value(expr);
        if is_varying { value.broadcast() } else { value }
    }

    fn values_as(&mut self, exprs: &[Expr], is_varying: bool) -> Vec<Expr> {
        exprs.iter().map(|expr| self.value_as(expr, is_varying)).collect()
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn value(&mut self, expr: &Expr) -> Expr {
        if let Some(value) = self.on_each_descriptor(expr) {
            return value;
        }
        let (args, ty, varies) = (&expr.args[..], expr.ty, self.facts.varies(expr));
        match &expr.op {
            Op::Part(_) if self.facts.is_shared_coordinate(expr) => {
                let coordinate = with_args(expr, self.values_as(args, true), true);
                Expr::lanes(LaneOp::AssumeUniform, vec![coordinate], ty)
            }
            Op::Part(_) | Op::Index { .. } if self.is_scattered(expr) => self.gather(expr),
            Op::Index { .. } => {
                let mut args = self.values_as(args, false);
                match self.facts.module().types.part_count(args[0].ty) {
                    Some(_) => args.push(self.mask.clone()),
                    None => self.blame_first_active(),
                }
                with_args(expr, args, varies)
            }
            Op::Call(callee, at) => self.call(expr, *callee, *at),
            Op::Memory { op, .. } => self.memory(expr, *op),
            Op::Image(image) if varies => self.image(expr, image),
            Op::Image(_) => self.once_for_all(expr),
            Op::Stage(op, _) if op.properties().effect == StageEffect::Query => expr.clone().varying(),
            Op::Group(_) | Op::Stage(..) => {
                let mut args = self.values_as(args, true);
                args.push(self.mask.clone());
                with_args(expr, args, true)
            }
            _ if !varies => with_args(expr, self.values_as(args, false), false),

            Op::Binary(op) => match (op, op.componentwise_comparison()) {
                (_, Some(comparison)) => self.for_all_lanes(Op::Builtin(comparison), expr, args.len()),
                (Binary::Shl | Binary::Shr, _) => self.for_all_lanes(expr.op.clone(), expr, 1),
                (Binary::Div, _) if ty.is_integer() => self.for_all_lanes(Op::Lanes(LaneOp::DivByLiteral), expr, 1),
                (Binary::Rem, _) => self.for_all_lanes(Op::Lanes(LaneOp::RemByLiteral), expr, 1),
                (Binary::Add | Binary::Sub | Binary::Mul | Binary::Div | Binary::And | Binary::Or | Binary::Xor, _) => {
                    self.for_all_lanes(expr.op.clone(), expr, args.len())
                }
                (Binary::Eq | Binary::Ne | Binary::Lt | Binary::Le | Binary::Gt | Binary::Ge, None)
                | (Binary::AndThen | Binary::OrElse, _) => unreachable!("lanes have no {op:?}"),
            },
            Op::Select if self.facts.varies(&args[0]) => self.for_all_lanes(Op::Lanes(LaneOp::Blend), expr, args.len()),
            Op::Select => {
                let args = vec![self.value(&args[0]), self.value_as(&args[1], true), self.value_as(&args[2], true)];
                with_args(expr, args, true)
            }
            Op::Builtin(builtin) => self.builtin(*builtin, expr),
            // The runtime's types for lanes have these as its scalar types do.
            Op::Literal(_)
            | Op::Zero
            | Op::Constant(_)
            | Op::Local(_)
            | Op::Global(_)
            | Op::LoopLimit(_)
            | Op::Part(_)
            | Op::Swizzle(_)
            | Op::Construct
            | Op::Splat
            | Op::Extend
            | Op::Negate
            | Op::Not
            | Op::Convert
            | Op::Bitcast
            | Op::Workgroup
            | Op::Device
            | Op::MemoryBarrier(_) => self.for_all_lanes(expr.op.clone(), expr, args.len()),
            Op::Combine
            | Op::ImageOf
            | Op::Report { .. }
            | Op::Checked(_)
            | Op::WriteToReadOnly { .. }
            | Op::Print { .. }
            | Op::Cover(_)
            | Op::Trace(..) => self.lane_by_lane(expr),
            Op::Ray(_) => unreachable!("an entry point with rays has no lanes"),
            Op::Conditional | Op::CancellationPoint | Op::Lanes(_) => unreachable!("later passes make {:?}", expr.op),
        }
    }

    /// `op` on the operands of `expr`, of which the first `varying` are broadcast if they are uniform.
    fn for_all_lanes(&mut self, op: Op, expr: &Expr, varying: usize) -> Expr {
        let args = expr.args.iter().enumerate().map(|(position, arg)| self.value_as(arg, position < varying)).collect();
        Expr::new(op, args, expr.ty).varying()
    }

    fn builtin(&mut self, builtin: Builtin, call: &Expr) -> Expr {
        let properties = builtin.properties();
        // Lanes take the offset and the count of a bit field only as uniform values.
        let varying = if let Signature::BitField(values) = properties.signature { values } else { call.args.len() };
        match properties.lanes {
            _ if call.args[varying..].iter().any(|arg| self.facts.varies(arg)) => self.lane_by_lane(call),
            LaneSupport::Cheap | LaneSupport::Costly | LaneSupport::Inlinable => {
                self.for_all_lanes(Op::Builtin(builtin), call, varying)
            }
            LaneSupport::Separate => self.for_all_lanes(Op::Lanes(LaneOp::Builtin(builtin)), call, varying),
            LaneSupport::Scalarized | LaneSupport::LaneDependent => self.lane_by_lane(call),
        }
    }

    fn call(&mut self, call: &Expr, callee: Id<Function>, at: Location) -> Expr {
        let facts = self.facts;
        if facts.is_scalar_call(call) {
            return match facts.module().effects(&call.op).may_fault {
                true => self.once_for_all(call),
                false => with_args(call, self.values_as(&call.args, false), false),
            };
        }
        let args = call.args.iter().enumerate();
        let mut args: Vec<_> = args.map(|(at, arg)| self.value_as(arg, facts.parameter_varies(callee, at))).collect();
        args.push(self.mask.clone());
        Expr { op: Op::Call(self.widened[&callee], at), args, ty: call.ty, is_varying: facts.varies(call) }
    }

    fn memory(&mut self, expr: &Expr, op: MemoryOp) -> Expr {
        let Op::Memory { path, at, .. } = expr.op else { unreachable!("the caller has matched it") };
        let (varies, memory) = (self.facts.varies(expr), &expr.args[0]);
        let memory = match (op, &memory.op) {
            (MemoryOp::ArrayLength { .. } | MemoryOp::Address { .. }, _) if !varies => return self.once_for_all(expr),
            (MemoryOp::Load | MemoryOp::Store, Op::Device) if varies => self.value_as(&memory.args[0], true),
            (MemoryOp::Load | MemoryOp::Store, Op::Device) => self.value(memory),
            (MemoryOp::Load | MemoryOp::Store | MemoryOp::Atomic(_), other)
                if *other != Op::Device && !self.facts.varies(memory) =>
            {
                self.value(memory)
            }
            _ => return self.lane_by_lane(expr),
        };
        let (indices, operands) = expr.args[1..].split_at(self.facts.module().paths[path].dims.len());
        let mut args = vec![memory];
        for index in indices {
            let index = self.value(&index.clone().convert(Scalar::U32));
            let kind = if index.is_varying { LaneOp::VaryingIndex } else { LaneOp::UniformIndex };
            args.push(if varies { Expr::lanes(kind, vec![index], Type::U32) } else { index });
        }
        args.extend(self.values_as(operands, varies));
        args.push(self.mask.clone());
        Expr { op: Op::Lanes(LaneOp::Access { op, path, at }), args, ty: expr.ty, is_varying: varies }
    }

    /// Puts the uniform operands first, then the mask, then the varying ones.
    fn image(&mut self, expr: &Expr, image: &ImageOp) -> Expr {
        let facts = self.facts;
        let mut rest = &expr.args[1..];
        let operands = (image.operands.iter())
            .map(|&operand| (operand, rest.split_off(..operand.properties().arity).unwrap_or_default()));
        let (varying, uniform): (Vec<_>, Vec<_>) = operands.partition(|(operand, values)| {
            operand.properties().lanes == OperandInLanes::Varying || values.iter().any(|value| facts.varies(value))
        });
        let texel = facts.module().image_uses[image.image].shape.texel;
        let has_lanes = match image.action.properties().lanes {
            TexelsInLanes::Never => false,
            TexelsInLanes::Floats => texel == Scalar::F32,
            TexelsInLanes::Words => texel.bits() == 32,
        };
        let must_be_uniform = |(operand, _): &(ImageOperand, _)| operand.properties().lanes == OperandInLanes::Uniform;
        if !has_lanes || facts.varies(&expr.args[0]) || varying.iter().any(must_be_uniform) {
            return self.lane_by_lane(expr);
        }
        let mut args = vec![self.value(&expr.args[0])];
        uniform.iter().for_each(|(_, values)| args.extend(self.values_as(values, false)));
        args.push(self.mask.clone());
        varying.iter().for_each(|(_, values)| args.extend(self.values_as(values, true)));
        args.extend(self.values_as(rest, true));
        let kinds = |operands: Vec<(ImageOperand, &[Expr])>| operands.into_iter().map(|(kind, _)| kind).collect();
        let operands = [kinds(uniform), vec![ImageOperand::ActiveLanes], kinds(varying)].concat();
        Expr::new(Op::Image(Box::new(ImageOp { operands, ..image.clone() })), args, expr.ty).varying()
    }

    /// A uniform operation that may fault, done once on behalf of the active lanes.
    fn once_for_all(&mut self, expr: &Expr) -> Expr {
        let args = self.values_as(&expr.args, false);
        self.blame_first_active();
        with_args(expr, args, false)
    }

    /// Makes an active lane the one that a fault names.
    fn blame_first_active(&mut self) {
        self.push(StmtKind::Eval(Expr::lanes(LaneOp::BlameFirstActive, vec![self.mask.clone()], Type::Void)));
    }
}
