//! Arithmetic, bit, relational and logical instructions (3.3.13 to 3.3.15).

use super::builder::{Builder, Class, mismatch};
use crate::error::Result;
use crate::ir::{self, Binary, Builtin, Expr, Scalar, Type};
use crate::read::Instruction;
use rspirv::spirv::Op;

/// What an opcode is lowered as.
enum Rule {
    Unary(ir::Op, Class),
    Binary(Binary, Class),
    /// A function whose operands have the result's type.
    Function(Builtin, Class),
    /// An operator where the divisor is a positive literal, and else a function.
    Divide(Binary, Builtin, Class),
    Shift(Binary, Builtin, Class),
    Compare(Binary, Class),
    /// True where the ordered comparison is false.
    Unordered(Binary),
}

fn rule(op: Op) -> Option<Rule> {
    use Binary::*;
    use Class::*;
    Some(match op {
        Op::SNegate => Rule::Unary(ir::Op::Negate, Integer),
        Op::FNegate => Rule::Unary(ir::Op::Negate, Float),
        Op::Not => Rule::Unary(ir::Op::Not, Integer),
        Op::LogicalNot => Rule::Unary(ir::Op::Not, Bool),
        Op::IAdd => Rule::Binary(Add, Integer),
        Op::ISub => Rule::Binary(Sub, Integer),
        Op::IMul => Rule::Binary(Mul, Integer),
        Op::FAdd => Rule::Binary(Add, Float),
        Op::FSub => Rule::Binary(Sub, Float),
        Op::FMul => Rule::Binary(Mul, Float),
        Op::FDiv => Rule::Binary(Div, Float),
        Op::BitwiseAnd => Rule::Binary(And, Integer),
        Op::BitwiseOr => Rule::Binary(Or, Integer),
        Op::BitwiseXor => Rule::Binary(Xor, Integer),
        Op::LogicalAnd => Rule::Binary(And, Bool),
        Op::LogicalOr => Rule::Binary(Or, Bool),
        Op::UDiv => Rule::Divide(Div, Builtin::Div, Unsigned),
        Op::SDiv => Rule::Divide(Div, Builtin::Div, Signed),
        Op::UMod => Rule::Divide(Rem, Builtin::Rem, Unsigned),
        Op::SRem => Rule::Divide(Rem, Builtin::Rem, Signed),
        Op::SMod => Rule::Function(Builtin::Modulo, Signed),
        Op::FRem => Rule::Function(Builtin::Rem, Float),
        Op::FMod => Rule::Function(Builtin::Modulo, Float),
        Op::FmaKHR => Rule::Function(Builtin::Fma, Float),
        Op::BitReverse => Rule::Function(Builtin::BitReverse, Integer),
        Op::ShiftLeftLogical => Rule::Shift(Shl, Builtin::Shl, Integer),
        Op::ShiftRightLogical => Rule::Shift(Shr, Builtin::Shr, Unsigned),
        Op::ShiftRightArithmetic => Rule::Shift(Shr, Builtin::Shr, Signed),
        Op::LogicalEqual => Rule::Compare(Eq, Bool),
        Op::LogicalNotEqual => Rule::Compare(Ne, Bool),
        Op::IEqual | Op::PtrEqual => Rule::Compare(Eq, Integer),
        Op::INotEqual | Op::PtrNotEqual => Rule::Compare(Ne, Integer),
        Op::ULessThan => Rule::Compare(Lt, Unsigned),
        Op::ULessThanEqual => Rule::Compare(Le, Unsigned),
        Op::UGreaterThan => Rule::Compare(Gt, Unsigned),
        Op::UGreaterThanEqual => Rule::Compare(Ge, Unsigned),
        Op::SLessThan => Rule::Compare(Lt, Signed),
        Op::SLessThanEqual => Rule::Compare(Le, Signed),
        Op::SGreaterThan => Rule::Compare(Gt, Signed),
        Op::SGreaterThanEqual => Rule::Compare(Ge, Signed),
        Op::FOrdEqual => Rule::Compare(Eq, Float),
        Op::FUnordNotEqual => Rule::Compare(Ne, Float),
        Op::FOrdLessThan => Rule::Compare(Lt, Float),
        Op::FOrdLessThanEqual => Rule::Compare(Le, Float),
        Op::FOrdGreaterThan => Rule::Compare(Gt, Float),
        Op::FOrdGreaterThanEqual => Rule::Compare(Ge, Float),
        Op::FUnordLessThan => Rule::Unordered(Ge),
        Op::FUnordLessThanEqual => Rule::Unordered(Gt),
        Op::FUnordGreaterThan => Rule::Unordered(Le),
        Op::FUnordGreaterThanEqual => Rule::Unordered(Lt),
        _ => return None,
    })
}

impl Builder<'_, '_> {
    pub(super) fn arithmetic(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        if inst.id == 0 {
            return Ok(false);
        }
        let ty = self.result_type(inst)?;
        let value = match (rule(op), op) {
            (Some(rule), _) => self.apply(rule, inst, ty)?,
            (_, Op::FOrdNotEqual | Op::FUnordEqual) => {
                let (a, b) = self.pair(inst, Class::Float)?;
                let differ = a.clone().compare(Binary::Lt, b.clone()).binary(Binary::Or, a.compare(Binary::Gt, b));
                if op == Op::FOrdNotEqual { differ } else { differ.not() }
            }
            (_, Op::IsNan | Op::IsInf) => {
                let operand = self.operand_in(inst, 0, Class::AnyFloat)?.widened();
                operand.test(if op == Op::IsNan { Builtin::IsNan } else { Builtin::IsInf })
            }
            (_, Op::Any) => self.operand_in(inst, 0, Class::Bool)?.reduce(Builtin::Any),
            (_, Op::All) => self.operand_in(inst, 0, Class::Bool)?.reduce(Builtin::All),
            (_, Op::Select) => {
                let condition = self.operand_in(inst, 0, Class::Bool)?;
                if condition.ty != Type::BOOL && (ty.shape().is_none() || condition.ty != ty.with_scalar(Scalar::Bool))
                {
                    return Err(mismatch());
                }
                condition.select(self.operand_as(inst, 1, ty)?, self.operand_as(inst, 2, ty)?)
            }
            (_, Op::QuantizeToF16) if ty.scalar() == Some(Scalar::F32) => {
                self.function_of(Builtin::QuantizeToF16, inst, Class::Float)?
            }
            (_, Op::Dot) if ty.is_small_float() => self.dot_in_f32(inst)?.convert(ty.scalar().ok_or_else(mismatch)?),
            (_, Op::Dot) => self.reduction(Builtin::Dot, inst)?,
            (_, Op::BitCount) => self.count_bits(Builtin::BitCount, inst, Class::Integer)?,
            (_, Op::BitFieldInsert) => self.bit_field(Builtin::BitFieldInsert, inst, Class::Integer)?,
            (_, Op::BitFieldSExtract) => self.bit_field(Builtin::BitFieldExtract, inst, Class::Signed)?,
            (_, Op::BitFieldUExtract) => self.bit_field(Builtin::BitFieldExtract, inst, Class::Unsigned)?,
            (_, Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended) => {
                self.extended_arithmetic(op, inst)?
            }
            (_, Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat) => {
                self.integer_dot(op, inst, ty)?
            }
            (
                _,
                Op::VectorTimesScalar
                | Op::MatrixTimesScalar
                | Op::VectorTimesMatrix
                | Op::MatrixTimesVector
                | Op::MatrixTimesMatrix,
            ) => self.product(inst)?,
            (_, Op::Transpose) => transpose(self.operand(inst, 0)?)?,
            (_, Op::OuterProduct) => {
                let Type::Matrix { scalar, columns, rows } = ty else { return Err(mismatch()) };
                let column = self.operand_as(inst, 0, Type::Vector(scalar, rows))?;
                Expr::builtin(
                    Builtin::OuterProduct,
                    vec![column, self.operand_as(inst, 1, Type::Vector(scalar, columns))?],
                    ty,
                )
            }
            _ => return Ok(false),
        };
        self.define_computed(inst, value).map(|()| true)
    }

    fn apply(&mut self, rule: Rule, inst: &Instruction, result: Type) -> Result<Expr> {
        Ok(match rule {
            Rule::Unary(op, class) => Expr::new(op, self.operands_as(inst, 1, class.of(result)?)?, result),
            Rule::Binary(op, class) => {
                Expr::new(ir::Op::Binary(op), self.operands_as(inst, 2, class.of(result)?)?, result)
            }
            Rule::Function(builtin, class) => self.function_of(builtin, inst, class)?,
            Rule::Divide(op, builtin, class) => {
                let (a, b) = self.pair(inst, class)?;
                let is_positive = |bits| b.ty.scalar().is_some_and(|scalar| scalar.sign_extend(bits) > 0);
                let op =
                    if b.as_literal().is_some_and(is_positive) { ir::Op::Binary(op) } else { ir::Op::Builtin(builtin) };
                let ty = a.ty;
                Expr::new(op, vec![a, b], ty)
            }
            Rule::Shift(op, builtin, class) => {
                let ty = class.of(result)?;
                let scalar = ty.scalar().ok_or_else(mismatch)?;
                let count = self.operand_in(inst, 1, Class::Integer)?.convert(scalar);
                let is_plain = count.as_literal().is_some_and(|count| count < scalar.bits().into());
                let operands = vec![self.operand_as(inst, 0, ty)?, self.coerce(count, ty)?];
                Expr::new(if is_plain { ir::Op::Binary(op) } else { ir::Op::Builtin(builtin) }, operands, ty)
            }
            Rule::Compare(op, class) => self.pair(inst, class).map(|(a, b)| a.compare(op, b))?,
            Rule::Unordered(op) => self.pair(inst, Class::Float).map(|(a, b)| a.compare(op, b).not())?,
        })
    }

    /// The first two operands, as one type.
    fn pair(&mut self, inst: &Instruction, class: Class) -> Result<(Expr, Expr)> {
        let first = self.operand_in(inst, 0, class)?;
        let second = self.operand_as(inst, 1, first.ty)?;
        Ok((first, second))
    }

    /// A call of the builtin with its leading operands, which have the result's type. The caller adds any others.
    pub(super) fn function_of(&mut self, builtin: Builtin, inst: &Instruction, class: Class) -> Result<Expr> {
        let (ty, properties) = (class.of(self.result_type(inst)?)?, builtin.properties());
        if !ty.scalar().is_some_and(|scalar| properties.scalars.contains(scalar)) {
            return Err(mismatch());
        }
        Ok(Expr::builtin(builtin, self.operands_as(inst, properties.signature.leading_operands(), ty)?, ty))
    }

    /// A function from float vectors to a scalar.
    pub(super) fn reduction(&mut self, builtin: Builtin, inst: &Instruction) -> Result<Expr> {
        let arity = builtin.properties().signature.leading_operands();
        let ty = self.operand_in(inst, 0, Class::Float)?.ty;
        Ok(Expr::builtin(builtin, self.operands_as(inst, arity, ty)?, Type::Scalar(ty.scalar().ok_or_else(mismatch)?)))
    }

    /// A count or a position of bits, whose width may differ from the operand's. -1 stays -1.
    pub(super) fn count_bits(&mut self, builtin: Builtin, inst: &Instruction, class: Class) -> Result<Expr> {
        let operand = self.operand_in(inst, 0, class)?;
        let (ty, result) = (operand.ty, Class::Integer.of(self.result_type(inst)?)?.scalar().ok_or_else(mismatch)?);
        let count = Expr::builtin(builtin, vec![operand], ty);
        let widens = ty.scalar().is_some_and(|scalar| scalar.bits() < result.bits());
        Ok(if widens { count.bitcast(Class::Signed.of(ty)?) } else { count }.convert(result))
    }

    fn bit_field(&mut self, builtin: Builtin, inst: &Instruction, class: Class) -> Result<Expr> {
        let mut call = self.function_of(builtin, inst, class)?;
        let values = call.args.len();
        for index in [values, values + 1] {
            let operand = self.operand_in(inst, index, Class::Integer)?;
            if !matches!(operand.ty, Type::Scalar(_)) {
                return Err(mismatch());
            }
            call.args.push(operand);
        }
        Ok(call)
    }

    fn extended_arithmetic(&mut self, op: Op, inst: &Instruction) -> Result<Expr> {
        let (a, b) = self.pair(inst, if op == Op::SMulExtended { Class::Signed } else { Class::Unsigned })?;
        let (ty, scalar) = (a.ty, a.ty.scalar().ok_or_else(mismatch)?);
        let parts = match op {
            Op::IAddCarry => {
                let sum = self.materialize(a.clone().binary(Binary::Add, b));
                [sum.clone(), sum.compare(Binary::Lt, a).convert(scalar)]
            }
            Op::ISubBorrow => [a.clone().binary(Binary::Sub, b.clone()), a.compare(Binary::Lt, b).convert(scalar)],
            _ => [a.clone().binary(Binary::Mul, b.clone()), Expr::builtin(Builtin::MulHigh, vec![a, b], ty)],
        };
        self.construct(&*self.lowering.ty(inst.ty)?, parts.into())
    }

    fn integer_dot(&mut self, op: Op, inst: &Instruction, result: Type) -> Result<Expr> {
        let classes = match op {
            Op::SDot | Op::SDotAccSat => [Class::Signed, Class::Signed],
            Op::UDot | Op::UDotAccSat => [Class::Unsigned, Class::Unsigned],
            _ => [Class::Signed, Class::Unsigned],
        };
        let ty @ Type::Scalar(scalar) = classes[0].of(result)? else { return Err(mismatch()) };
        let mut vectors = Vec::new();
        for (index, class) in classes.into_iter().enumerate() {
            let operand = self.operand_in(inst, index, class)?;
            let vector = match operand.ty {
                Type::I32 | Type::U32 => operand.bitcast(class.of(Type::Vector(Scalar::Uint(8), 4))?),
                Type::Vector(..) => operand,
                _ => return Err(mismatch()),
            };
            vectors.push(vector.convert(scalar));
        }
        if vectors[0].ty != vectors[1].ty {
            return Err(mismatch());
        }
        let dot = Expr::builtin(Builtin::Dot, vectors, ty);
        if matches!(op, Op::SDot | Op::UDot | Op::SUDot) {
            return Ok(dot);
        }
        Ok(Expr::builtin(Builtin::SaturatingAdd, vec![dot, self.operand_as(inst, 2, ty)?], ty))
    }

    /// The dot product of the first two operands. The product of any two of their components is exact in an `f32`.
    fn dot_in_f32(&mut self, inst: &Instruction) -> Result<Expr> {
        let first = self.operand_in(inst, 0, Class::AnyFloat)?.convert(Scalar::F32);
        let second = self.operand_in(inst, 1, Class::AnyFloat)?.convert(Scalar::F32);
        if first.ty != second.ty {
            return Err(mismatch());
        }
        Ok(Expr::builtin(Builtin::Dot, vec![self.materialize(first), self.materialize(second)], Type::F32))
    }

    /// The instructions of SPV_VALVE_mixed_float_dot_product, whose order and precision are the device's choice.
    pub(super) fn mixed_dot(&mut self, inst: &Instruction) -> Result<()> {
        let ty @ Type::Scalar(scalar) = Class::AnyFloat.of(self.result_type(inst)?)? else { return Err(mismatch()) };
        let (dot, accumulator) = (self.dot_in_f32(inst)?, self.operand_as(inst, 2, ty)?.convert(Scalar::F32));
        let sum = self.materialize(dot).binary(Binary::Add, accumulator);
        self.define(inst, sum.convert(scalar))
    }

    fn product(&mut self, inst: &Instruction) -> Result<Expr> {
        let (a, b) = (self.operand(inst, 0)?, self.operand(inst, 1)?);
        let ty = match (a.ty, b.ty) {
            _ if !a.ty.is_float() || a.ty.scalar() != b.ty.scalar() => return Err(mismatch()),
            (_, Type::Scalar(_)) => Class::Float.of(b.ty).map(|_| a.ty)?,
            (Type::Vector(scalar, count), Type::Matrix { columns, rows, .. }) if count == rows => {
                Type::Vector(scalar, columns)
            }
            (Type::Matrix { columns, rows, .. }, Type::Vector(scalar, count)) if count == columns => {
                Type::Vector(scalar, rows)
            }
            (Type::Matrix { scalar, columns: count, rows }, Type::Matrix { columns, rows: inner, .. })
                if count == inner =>
            {
                Type::Matrix { scalar, columns, rows }
            }
            _ => return Err(mismatch()),
        };
        Ok(Expr::new(ir::Op::Binary(Binary::Mul), vec![a, b], ty))
    }
}

pub fn transpose(matrix: Expr) -> Result<Expr> {
    let Type::Matrix { scalar, columns, rows } = matrix.ty else { return Err(mismatch()) };
    Ok(Expr::builtin(Builtin::Transpose, vec![matrix], Type::Matrix { scalar, columns: rows, rows: columns }))
}
