//! The types that each operation takes and gives, and the phases in which it may occur.

#![deny(clippy::wildcard_enum_match_arm)]

use super::Verdict;
use crate::ir::{
    Binary, Builtin, CheckedOp, CooperativeMatrix, Expr, Function, GroupOp, GroupSignature, Id, ImageAction, ImageOp,
    ImageOperand, LaneOp, MemoryOp, Module, Op, Path, Phase, RayKind, Scalar, Signature, StageEffect, TraceEvent, Type,
};
use std::collections::HashSet;

/// Checks the operation itself, but not those in its operands.
pub fn check(expr: &Expr, function: &Function, module: &Module) -> Verdict {
    let is_in_phase = if let Op::Lanes(_) = expr.op {
        function.lanes.is_some()
    } else if let Op::Conditional | Op::Binary(Binary::AndThen | Binary::OrElse) = expr.op {
        module.phase == Phase::Raised
    } else {
        expr.op != Op::CancellationPoint || module.phase >= Phase::Lanes
    };
    require!(is_in_phase, "the operation can't occur in {:?}", module.phase);

    let mut operands: Vec<Type> = expr.args.iter().map(|arg| arg.ty).collect();
    if function.lanes.is_some() && takes_mask(expr, module) {
        require!(operands.pop() == Some(Type::BOOL), "the mask is missing");
    }
    require!(is_well_typed(expr, &operands, function, module), "{operands:?} don't give {:?}", expr.ty);
    if let Op::Call(callee, _) = expr.op {
        let by_ref = module.functions[callee].by_ref().filter(|&by_ref| by_ref).count();
        let roots: HashSet<_> = module.passed_by_ref(expr).collect();
        require!(roots.len() == by_ref, "the references are not to distinct locals");
    }
    Ok(())
}

/// Whether lanes code adds a mask after the operands that the operation has in scalar code.
fn takes_mask(expr: &Expr, module: &Module) -> bool {
    matches!(expr.op, Op::Group(_) | Op::Lanes(LaneOp::Access { .. }))
        || matches!(expr.op, Op::Index { .. }) && expr.args.len() == 3
        || matches!(expr.op, Op::Stage(..)) && module.effects(&expr.op).writes
}

fn is_well_typed(expr: &Expr, operands: &[Type], function: &Function, module: &Module) -> bool {
    let (ty, types) = (expr.ty, &module.types);
    let is = |expected: &[Type], result: Type| operands == expected && ty == result;
    let is_statement = |are_fit: bool| are_fit && ty == Type::Void;
    match &expr.op {
        Op::Literal(bits) => {
            operands.is_empty() && matches!(ty, Type::Scalar(scalar) if scalar.truncate(*bits) == *bits)
        }
        Op::Zero => operands.is_empty() && !matches!(ty, Type::Scalar(_) | Type::Void),
        Op::Constant(id) => is(&[], module.constants[*id].value.ty),
        Op::Local(id) => id.index() < function.locals.len() && is(&[], function.locals[*id].ty),
        Op::Global(id) => is(&[], module.globals[*id].ty) && module.globals[*id].space.workgroup_offset().is_none(),
        Op::Part(index) => matches!(*operands, [whole] if types.part(whole, *index) == Some(ty)),
        Op::Index { .. } => {
            matches!(*operands, [whole, Type::I32 | Type::U32] if types.elements(whole).is_some_and(|it| it.0 == ty))
        }
        Op::Swizzle(components) => matches!(*operands, [Type::Vector(scalar, count)]
            if ty == Type::Vector(scalar, components.len() as u8) && components.iter().all(|&it| it < count)),
        Op::Construct => {
            types.part_count(ty) == Some(operands.len() as u32)
                && (0..).zip(operands).all(|(index, &part)| types.part(ty, index) == Some(part))
        }
        Op::Splat => {
            matches!(ty, Type::Vector(scalar, _) | Type::Cooperative(CooperativeMatrix { scalar, .. }) if operands == [Type::Scalar(scalar)])
        }
        Op::Extend => matches!(ty, Type::Vector(scalar, count @ 3..)
            if operands == [Type::Vector(scalar, count - 1), Type::Scalar(scalar)]),
        Op::Negate => operands == [ty] && is_number(ty),
        Op::Not => operands == [ty] && ty.shape().is_some() && !ty.is_float(),
        Op::Binary(op) => matches!(*operands, [left, right] if binary(*op, left, right, &expr.args[1]) == Some(ty)),
        Op::Select | Op::Conditional => operands == [Type::BOOL, ty, ty] && ty != Type::Void,
        Op::Convert => matches!(*operands, [from] if is_number(ty) && same_shape(from, ty)
            && (is_number(from) || from == Type::BOOL && ty.is_integer())),
        Op::Bitcast => {
            matches!(*operands, [from] if is_number(from) && is_number(ty) && types.bytes(from) == types.bytes(ty))
        }
        Op::Builtin(builtin) => is_builtin(*builtin, operands, ty),
        Op::Call(id, _) => {
            let callee = &module.functions[*id];
            let params = callee.params.iter().map(|&param| callee.locals[param].ty);
            // The signature of a function that is left out may be incomplete, and its callers go too.
            callee.left_out.is_some() || params.eq(operands.iter().copied()) && ty == callee.result
        }
        Op::Memory { op, path, .. } => is_access(*op, *path, expr, operands, module),
        Op::Workgroup | Op::MemoryBarrier(_) | Op::CancellationPoint => is(&[], Type::Void),
        Op::Device => is(&[Type::U64], Type::Void),
        Op::Image(image) => is_image_operation(image, operands, ty, module),
        Op::Combine => is(&[Type::Image, Type::Sampler], Type::SampledImage),
        Op::ImageOf => is(&[Type::SampledImage], Type::Image),
        Op::Group(group) => is_group_operation(group, operands, ty),
        Op::Stage(op, _) => {
            let result = if op.properties().effect == StageEffect::Query { Type::BOOL } else { Type::Void };
            is(&vec![Type::U32; op.properties().arity], result)
        }
        Op::Ray(op) => {
            let properties = op.action.properties();
            let vertices = types.elements(ty).filter(|&it| it == (Type::Vector(Scalar::F32, 3), Some(3))).map(|_| ty);
            let result = properties.result.or(op.data.map(|id| module.globals[id].ty)).or(vertices);
            result.is_some_and(|result| is(properties.operands, result))
                && (op.kind() != RayKind::ChangesQuery || expr.args[0].is_place())
        }
        Op::Report { message, .. } => is_statement(
            message.matches("{}").count() == operands.len()
                && !message.replace("{}", "").contains(['{', '}'])
                && operands.iter().all(|value| value.scalar().is_some()),
        ),
        Op::Checked(op) => {
            function.is_operation
                && match op {
                    CheckedOp::Report { message, .. } => is_statement(
                        operands.first() == Some(&Type::U32) && message.matches("{}").count() + 1 == operands.len(),
                    ),
                    CheckedOp::IsVaried => is(&[Type::U32], Type::BOOL),
                    CheckedOp::Fuses => is(&[], Type::BOOL),
                    CheckedOp::Flush => operands == [ty] && ty.is_float() && ty.shape().is_some(),
                    CheckedOp::Approximate(_) => operands == [ty, ty] && ty.is_float() && ty.shape().is_some(),
                }
        }
        Op::WriteToReadOnly { .. } => is(&[], Type::Void),
        Op::Print { .. } => is_statement(operands.iter().all(|value| value.shape().is_some())),
        Op::Cover(index) => is(&[], Type::Void) && (*index as usize) < module.covered.len(),
        Op::Trace(event, at) => {
            let expected = match event {
                TraceEvent::Reach | TraceEvent::Enter | TraceEvent::Leave => 0,
                TraceEvent::Assign { place, value } => place.matches("{}").count() + value.matches("{}").count(),
                TraceEvent::Return { value } => value.matches("{}").count(),
            };
            let is_shown = |ty: &Type| ty.scalar().is_some() || matches!(ty, Type::Cooperative(_));
            is_statement(at.line != 0 && operands.len() == expected && operands.iter().all(is_shown))
        }
        Op::LoopLimit(_) => is(&[], Type::U64),
        Op::Lanes(op) => match op {
            LaneOp::Broadcast | LaneOp::AssumeUniform | LaneOp::InlinedLookup | LaneOp::Outlined => operands == [ty],
            LaneOp::Any => is(&[Type::BOOL], Type::BOOL),
            LaneOp::Blend => operands == [Type::BOOL, ty, ty],
            LaneOp::FirstActive | LaneOp::EachLane | LaneOp::Gather => operands == [Type::BOOL, ty],
            LaneOp::Extract => operands == [ty, Type::U32],
            LaneOp::Insert => is_statement(matches!(*operands, [place, Type::U32, value] if place == value)),
            LaneOp::Scatter => is_statement(matches!(*operands, [Type::BOOL, place, value] if place == value)),
            LaneOp::PickedIndex { .. } => matches!(operands, [Type::I32 | Type::U32]) && ty == Type::U32,
            LaneOp::DivByLiteral | LaneOp::RemByLiteral => {
                operands == [ty, ty] && binary(Binary::Rem, ty, ty, &expr.args[1]).is_some()
            }
            LaneOp::Builtin(builtin) => is_builtin(*builtin, operands, ty),
            LaneOp::CurrentLane => is(&[], Type::U32),
            LaneOp::BlameFirstActive => is(&[Type::BOOL], Type::Void),
            LaneOp::Access { op, path, .. } => is_access(*op, *path, expr, operands, module),
            LaneOp::UniformIndex | LaneOp::VaryingIndex => is(&[Type::U32], Type::U32),
            LaneOp::BlockBreak => is(&[], Type::Void),
        },
    }
}

/// A scalar or a vector of integers or floats.
fn is_number(ty: Type) -> bool {
    ty.shape().is_some_and(|(scalar, _)| scalar != Scalar::Bool)
}

fn same_shape(a: Type, b: Type) -> bool {
    a.with_scalar(Scalar::Bool) == b.with_scalar(Scalar::Bool)
}

/// The type of the result, if the operands fit.
fn binary(op: Binary, left: Type, right: Type, right_value: &Expr) -> Option<Type> {
    use Binary::*;
    let scalar = left.scalar().filter(|&scalar| right.scalar() == Some(scalar))?;
    let are_scalars = left == Type::Scalar(scalar) && left == right;
    let componentwise = match (left.shape(), right.shape()) {
        (Some((_, a)), Some((_, b))) if a == b || a == 1 || b == 1 => Some(Type::of(scalar, a.max(b))),
        _ => None,
    };
    let literal = right_value.as_literal().filter(|_| are_scalars && scalar.is_integer());
    match op {
        Mul if componentwise.is_none() => product(left, right),
        Add | Sub | Mul => componentwise.filter(|_| scalar != Scalar::Bool),
        Div if scalar.is_float() => componentwise,
        Div | Rem => literal.filter(|&bits| scalar.sign_extend(bits) > 0).map(|_| left),
        Shl | Shr => literal.filter(|&bits| bits < scalar.bits().into()).map(|_| left),
        And | Or | Xor => componentwise.filter(|_| !scalar.is_float()),
        Eq | Ne => are_scalars.then_some(Type::BOOL),
        Lt | Le | Gt | Ge => (are_scalars && scalar != Scalar::Bool).then_some(Type::BOOL),
        AndThen | OrElse => (are_scalars && scalar == Scalar::Bool).then_some(Type::BOOL),
    }
}

fn product(left: Type, right: Type) -> Option<Type> {
    match (left, right) {
        (Type::Matrix { .. }, Type::Scalar(_)) => Some(left),
        (Type::Vector(scalar, count), Type::Matrix { columns, rows, .. }) => {
            (count == rows).then_some(Type::Vector(scalar, columns))
        }
        (Type::Matrix { columns, rows, .. }, Type::Vector(scalar, count)) => {
            (count == columns).then_some(Type::Vector(scalar, rows))
        }
        (Type::Matrix { scalar, columns: inner, rows }, Type::Matrix { columns, rows: count, .. }) => {
            (inner == count).then_some(Type::Matrix { scalar, columns, rows })
        }
        _ => None,
    }
}

fn is_builtin(builtin: Builtin, operands: &[Type], ty: Type) -> bool {
    let properties = builtin.properties();
    let Some((leading @ &[first, ..], rest)) = operands.split_at_checked(properties.signature.leading_operands())
    else {
        return false;
    };
    let subject = if properties.signature == Signature::Selection { ty } else { first };
    let Some(scalar) = subject.scalar().filter(|&scalar| properties.scalars.contains(scalar)) else { return false };
    let is = |expected: &[Type], result: Type| rest == expected && ty == result;
    leading.iter().all(|&operand| operand == first)
        && match properties.signature {
            Signature::Alike(_) => is(&[], first),
            Signature::AlikeAndScalar(_) => is(&[Type::Scalar(scalar)], first),
            Signature::BitField(_) => {
                ty == first
                    && rest.len() == 2
                    && rest.iter().all(|it| matches!(it, Type::Scalar(it) if it.is_integer()))
            }
            Signature::Test(_) => is(&[], first.with_scalar(Scalar::Bool)),
            Signature::Reduction(_) => is(&[], Type::Scalar(scalar)),
            Signature::Selection => first == ty.with_scalar(Scalar::Bool) && rest == [ty, ty],
            Signature::TakesExponent => is(&[first.with_scalar(Scalar::I32)], first),
            Signature::GivesExponent => is(&[], first.with_scalar(Scalar::I32)),
            Signature::Transposition => matches!(first, Type::Matrix { columns, rows, .. }
                if is(&[], Type::Matrix { scalar, columns: rows, rows: columns })),
            Signature::ColumnAndRow => matches!(ty, Type::Matrix { scalar, columns, rows }
                if operands == [Type::Vector(scalar, rows), Type::Vector(scalar, columns)]),
            Signature::Fixed(expected, result) => operands == expected && ty == result,
        }
}

fn is_access(op: MemoryOp, path: Id<Path>, expr: &Expr, operands: &[Type], module: &Module) -> bool {
    let path = &module.paths[path];
    let Some(([memory, indices @ ..], values)) = operands.split_at_checked(1 + path.dims.len()) else { return false };
    // In lanes, the addresses themselves may stand for `Device`.
    let is_memory = matches!(expr.args[0].op, Op::Workgroup | Op::Device)
        || matches!(memory, Type::Buffer(_))
        || *memory == Type::U64 && expr.is_varying;
    let is = |expected: &[Type], result: Type| values == expected && expr.ty == result;
    let lies_here =
        |ty| matches!(ty, Type::Cooperative(matrix) if path.ty == Type::Scalar(matrix.scalar) && !path.dims.is_empty());
    is_memory
        && indices.iter().all(|index| matches!(*index, Type::I32 | Type::U32))
        && (op.access().is_none() || is_number(path.ty))
        && match op {
            MemoryOp::Load => is(&[], path.ty),
            MemoryOp::Store => is(&[path.ty], Type::Void),
            MemoryOp::LoadMatrix(_) => is(&[Type::U32], expr.ty) && lies_here(expr.ty),
            MemoryOp::StoreMatrix(_) => {
                matches!(*values, [Type::U32, matrix] if lies_here(matrix)) && expr.ty == Type::Void
            }
            MemoryOp::Atomic(_) => is(&[path.ty], path.ty),
            MemoryOp::CompareExchange => is(&[path.ty; 2], path.ty),
            MemoryOp::ArrayLength { .. } => is(&[], Type::U32),
            MemoryOp::Address { .. } => is(&[], Type::U64),
        }
}

fn is_image_operation(image: &ImageOp, operands: &[Type], ty: Type, module: &Module) -> bool {
    use ImageOperand::*;
    let [Type::Image | Type::SampledImage, rest @ ..] = operands else { return false };
    let mut rest = rest;
    let are_operands = image.operands.iter().all(|operand| {
        let fits = |&value: &Type| match operand {
            Sampler => value == Type::Sampler,
            Coordinates | Gradients => value.shape().is_some_and(|shape| shape.0 == Scalar::F32),
            Texel | Offset => value.shape().is_some_and(|shape| shape.0 == Scalar::I32),
            Lod | Bias | MinLod | DepthReference => value == Type::F32,
            Level | SampleIndex | Component => value == Type::I32,
            Offsets => module.types.elements(value) == Some((Type::Vector(Scalar::I32, 2), Some(4))),
            ActiveLanes => value == Type::BOOL,
            Wanted => value == Type::Scalar(Scalar::Uint(8)),
        };
        rest.split_off(..operand.properties().arity).is_some_and(|values| values.iter().all(fits))
    });
    let texel = Type::Vector(module.image_uses[image.image].shape.texel, 4);
    let is = |expected: &[Type], result: Type| rest == expected && ty == result;
    are_operands
        && match image.action {
            ImageAction::Sample | ImageAction::Gather | ImageAction::Fetch | ImageAction::Read => is(&[], texel),
            ImageAction::Write => is(&[texel], Type::Void),
            ImageAction::Atomic(_) => rest == [ty] && is_number(ty),
            ImageAction::CompareExchange => rest == [ty; 2] && ty.is_integer(),
            ImageAction::Size => is(&[], Type::Vector(Scalar::I32, 4)),
            ImageAction::QueryLod => is(&[], Type::Vector(Scalar::F32, 2)),
            ImageAction::Levels
            | ImageAction::Samples
            | ImageAction::SampleResidency
            | ImageAction::GatherResidency
            | ImageAction::FetchResidency => is(&[], Type::I32),
        }
}

fn is_group_operation(group: &GroupOp, operands: &[Type], ty: Type) -> bool {
    let signature = group.kind.properties().signature;
    group.fold.is_some() == matches!(signature, GroupSignature::Folding(_))
        && match signature {
            GroupSignature::Nothing => operands.is_empty() && ty == Type::Void,
            GroupSignature::Election => operands.is_empty() && ty == Type::BOOL,
            GroupSignature::Vote(result) => operands == [Type::BOOL] && ty == result,
            GroupSignature::Comparison => matches!(operands, [value] if value.shape().is_some()) && ty == Type::BOOL,
            GroupSignature::Exchange(numbers) | GroupSignature::Folding(numbers) => {
                ty.shape().is_some() && operands == [vec![ty], vec![Type::U32; numbers]].concat()
            }
            GroupSignature::OfMatrixType(result) => matches!(operands, [Type::Cooperative(_)]) && ty == result,
            GroupSignature::HeldElement => matches!(operands, [Type::Cooperative(_), Type::U32]) && ty == Type::U32,
            GroupSignature::Gathering => matches!(ty, Type::Cooperative(_)) && operands == [ty],
            GroupSignature::MatrixProduct => matches!((operands, ty),
                (&[Type::Cooperative(a), Type::Cooperative(b), Type::Cooperative(c)], Type::Cooperative(result))
                    if CooperativeMatrix::can_multiply([a, b, c], result)),
            GroupSignature::Derivative { .. } => operands == [ty] && is_number(ty) && ty.is_float(),
        }
}
