//! Runs the little IR that a constant lowers to, since array lengths and workgroup sizes need numbers.

use crate::error::{Error, Result};
use crate::ir::{Binary, Builtin, Expr, FloatKind, Id, Local, Module, Op, Scalar, Stmt, StmtKind, Type};
use crate::limits;
use std::collections::HashMap;

/// The value of `result` after `body`. Constants that it only passes on keep their names.
pub fn run(body: &[Stmt], result: &Expr, module: &Module) -> Result<Expr> {
    let mut evaluator = Evaluator { module, locals: HashMap::new() };
    for stmt in body {
        let StmtKind::Assign(place, value) = &stmt.kind else { return Err(unsupported()) };
        let value = evaluator.value(value)?;
        *evaluator.place(place)? = value;
    }
    evaluator.value(result)
}

/// A constant scalar as a `Literal`, or a constant vector as a `Construct` of them.
pub fn constant(expr: &Expr, module: &Module) -> Result<Expr> {
    let evaluator = Evaluator { module, locals: HashMap::new() };
    evaluator.each(std::slice::from_ref(expr), expr.ty, |_, operands| Some(operands[0]))
}

fn unsupported() -> Error {
    Error::unsupported("this operation in a constant")
}

struct Evaluator<'a> {
    module: &'a Module,
    locals: HashMap<Id<Local>, Expr>,
}

impl Evaluator<'_> {
    fn place(&mut self, place: &Expr) -> Result<&mut Expr> {
        let module = self.module;
        match place.op {
            Op::Local(local) => Ok(self.locals.entry(local).or_insert_with(|| Expr::zero(place.ty))),
            Op::Part(index) => {
                let whole = self.place(&place.args[0])?;
                *whole = Expr::new(Op::Construct, parts(whole.clone(), module)?, whole.ty);
                Ok(&mut whole.args[index as usize])
            }
            _ => Err(unsupported()),
        }
    }

    fn value(&self, expr: &Expr) -> Result<Expr> {
        let operands = || expr.args.iter().map(|arg| self.value(arg)).collect::<Result<Vec<_>>>();
        let first_parts = || parts(self.value(&expr.args[0])?, self.module);
        let construct = |parts| Ok(Expr::new(Op::Construct, parts, expr.ty));
        let result = expr.ty.scalar().unwrap_or(Scalar::Bool);
        match &expr.op {
            Op::Literal(_) | Op::Zero | Op::Constant(_) => Ok(expr.clone()),
            Op::Local(local) => self.locals.get(local).cloned().ok_or_else(unsupported),
            Op::Construct => construct(operands()?),
            Op::Part(index) => Ok(first_parts()?.swap_remove(*index as usize)),
            Op::Swizzle(components) => {
                let parts = first_parts()?;
                construct(components.iter().map(|&index| parts[index as usize].clone()).collect())
            }
            Op::Splat if expr.ty.shape().is_none() => Ok(Expr::new(Op::Splat, operands()?, expr.ty)),
            Op::Splat => construct(vec![self.value(&expr.args[0])?; expr.ty.shape().map_or(0, |shape| shape.1.into())]),
            Op::Extend => construct([first_parts()?, vec![self.value(&expr.args[1])?]].concat()),
            Op::Select => {
                let holds = constant(&self.value(&expr.args[0])?, self.module)?.as_literal() != Some(0);
                self.value(&expr.args[if holds { 1 } else { 2 }])
            }
            op => self.each(&expr.args, expr.ty, |scalar, operands| component(op, scalar, result, operands)),
        }
    }

    /// Applies `apply` to the bits of each component. It also gets the type of the last operand.
    fn each(&self, args: &[Expr], ty: Type, apply: impl Fn(Scalar, &[u64]) -> Option<u64>) -> Result<Expr> {
        let (result, count) = ty.shape().ok_or_else(unsupported)?;
        let scalar = args.last().and_then(|arg| arg.ty.scalar()).ok_or_else(unsupported)?;
        let mut rows = vec![Vec::new(); count.into()];
        for arg in args {
            if arg.ty.shape().map(|shape| shape.1) != Some(count) {
                return Err(unsupported());
            }
            let value = self.value(arg)?;
            let components = if count == 1 { vec![value] } else { parts(value, self.module)? };
            for (row, component) in rows.iter_mut().zip(components) {
                row.push(resolve(component, self.module).as_literal().ok_or_else(unsupported)?);
            }
        }
        let components = rows.iter().map(|row| Some(Expr::literal(result, apply(scalar, row)?)));
        Ok(Expr::join(components.collect::<Option<_>>().ok_or_else(unsupported)?, ty))
    }
}

fn resolve(mut value: Expr, module: &Module) -> Expr {
    while let Op::Constant(id) = value.op {
        value = module.constants[id].value.clone();
    }
    value
}

fn parts(value: Expr, module: &Module) -> Result<Vec<Expr>> {
    let value = resolve(value, module);
    let count = module.types.part_count(value.ty).ok_or_else(unsupported)?;
    limits::TYPE_PARTS.check(count.into())?;
    match value.op {
        Op::Construct => Ok(value.args),
        _ => (0..count).map(|index| value.clone().part(index, &module.types).ok_or_else(unsupported)).collect(),
    }
}

/// One component of an operation from the list under `OpSpecConstantOp`.
fn component(op: &Op, scalar: Scalar, result: Scalar, operands: &[u64]) -> Option<u64> {
    use Binary::*;
    let number =
        |bits: u64| if let Scalar::Int(_) = scalar { scalar.sign_extend(bits).into() } else { i128::from(bits) };
    let (a, b) = (number(operands[0]), operands.get(1).copied().map_or(0, number));
    let shift = b.rem_euclid(scalar.bits().into());
    let value = match (op, scalar, result) {
        (Op::Builtin(Builtin::Select), ..) => return Some(if operands[0] != 0 { operands[1] } else { operands[2] }),
        (Op::Bitcast, ..) => return Some(operands[0]),
        (Op::Convert, Scalar::Float(from), Scalar::Float(to)) => {
            return Some(to.encode(from.decode(operands[0])));
        }
        (Op::Builtin(Builtin::QuantizeToF16), ..) => {
            let half = FloatKind::F16.encode(FloatKind::F32.decode(operands[0]));
            let is_denormal = half & 0x7c00 == 0;
            return Some(FloatKind::F32.encode(FloatKind::F16.decode(if is_denormal { half & 0x8000 } else { half })));
        }
        (Op::Builtin(builtin), Scalar::Float(kind), _) => {
            let [x, y, z] = [0, 1, 2].map(|at| kind.decode(operands.get(at).copied().unwrap_or(0)));
            return Some(match builtin {
                Builtin::IsNan => x.is_nan().into(),
                Builtin::Clamp => kind.encode(x.max(y).min(z)),
                Builtin::FlushToZero if x.abs() < kind.least_normal() => kind.encode(x * 0.0),
                Builtin::FlushToZero => operands[0],
                Builtin::TruncateToF16 => kind.encode(FloatKind::F16.truncate(x)),
                Builtin::TruncateToF32 => kind.encode(FloatKind::F32.truncate(x)),
                _ => return None,
            });
        }
        (_, Scalar::Float(_), _) | (_, _, Scalar::Float(_)) => return None,
        (Op::Convert, ..) => a,
        (Op::Negate, ..) => -a,
        (Op::Not, Scalar::Bool, _) => a ^ 1,
        (Op::Not, ..) => !a,
        (Op::Binary(Add), ..) => a + b,
        (Op::Binary(Sub), ..) => a - b,
        (Op::Binary(Mul), ..) => a.wrapping_mul(b),
        (Op::Binary(And), ..) => a & b,
        (Op::Binary(Or), ..) => a | b,
        (Op::Binary(Xor), ..) => a ^ b,
        (Op::Binary(Div) | Op::Builtin(Builtin::Div), ..) => a.checked_div(b).unwrap_or(-1),
        (Op::Binary(Rem) | Op::Builtin(Builtin::Rem), ..) => a.checked_rem(b).unwrap_or(a),
        (Op::Builtin(Builtin::Modulo), ..) => a.checked_rem(b).map_or(a, |rest| (rest + b) % b),
        (Op::Binary(Shl) | Op::Builtin(Builtin::Shl), ..) => a << shift,
        (Op::Binary(Shr) | Op::Builtin(Builtin::Shr), ..) => a >> shift,
        (Op::Binary(Eq) | Op::Builtin(Builtin::Equal), ..) => (a == b).into(),
        (Op::Binary(Ne) | Op::Builtin(Builtin::NotEqual), ..) => (a != b).into(),
        (Op::Binary(Lt) | Op::Builtin(Builtin::LessThan), ..) => (a < b).into(),
        (Op::Binary(Le) | Op::Builtin(Builtin::LessThanEqual), ..) => (a <= b).into(),
        (Op::Binary(Gt) | Op::Builtin(Builtin::GreaterThan), ..) => (a > b).into(),
        (Op::Binary(Ge) | Op::Builtin(Builtin::GreaterThanEqual), ..) => (a >= b).into(),
        _ => return None,
    };
    Some(value as u64)
}
