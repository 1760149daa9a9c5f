//! Extended instructions: GLSL.std.450, and the non-semantic sets that do something.

use super::builder::{Builder, Class, mismatch};
use super::pointer::Target;
use crate::error::{Error, Result, ensure};
use crate::ir::{self, Binary, Builtin, Check, Expr, GroupKind, Scalar, Signature, Type};
use crate::read::Instruction;
use rspirv::spirv::GlslStd450Op as Glsl;

/// The functions whose operands all have the result's type, and how each reads them.
fn componentwise(op: Glsl) -> Option<(Builtin, Class)> {
    use Class::*;
    Some(match op {
        Glsl::Round => (Builtin::Round, Float),
        Glsl::RoundEven => (Builtin::RoundEven, Float),
        Glsl::Trunc => (Builtin::Trunc, Float),
        Glsl::FAbs => (Builtin::Abs, Float),
        Glsl::SAbs => (Builtin::Abs, Signed),
        Glsl::FSign => (Builtin::Sign, Float),
        Glsl::SSign => (Builtin::Sign, Signed),
        Glsl::Floor => (Builtin::Floor, Float),
        Glsl::Ceil => (Builtin::Ceil, Float),
        Glsl::Fract => (Builtin::Fract, Float),
        Glsl::Radians => (Builtin::Radians, Float),
        Glsl::Degrees => (Builtin::Degrees, Float),
        Glsl::Sin => (Builtin::Sin, Float),
        Glsl::Cos => (Builtin::Cos, Float),
        Glsl::Tan => (Builtin::Tan, Float),
        Glsl::Asin => (Builtin::Asin, Float),
        Glsl::Acos => (Builtin::Acos, Float),
        Glsl::Atan => (Builtin::Atan, Float),
        Glsl::Sinh => (Builtin::Sinh, Float),
        Glsl::Cosh => (Builtin::Cosh, Float),
        Glsl::Tanh => (Builtin::Tanh, Float),
        Glsl::Asinh => (Builtin::Asinh, Float),
        Glsl::Acosh => (Builtin::Acosh, Float),
        Glsl::Atanh => (Builtin::Atanh, Float),
        Glsl::Atan2 => (Builtin::Atan2, Float),
        Glsl::Pow => (Builtin::Pow, Float),
        Glsl::Exp => (Builtin::Exp, Float),
        Glsl::Log => (Builtin::Log, Float),
        Glsl::Exp2 => (Builtin::Exp2, Float),
        Glsl::Log2 => (Builtin::Log2, Float),
        Glsl::Sqrt => (Builtin::Sqrt, Float),
        Glsl::InverseSqrt => (Builtin::InverseSqrt, Float),
        Glsl::FMin => (Builtin::Min, Float),
        Glsl::UMin => (Builtin::Min, Unsigned),
        Glsl::SMin => (Builtin::Min, Signed),
        Glsl::NMin => (Builtin::NMin, Float),
        Glsl::FMax => (Builtin::Max, Float),
        Glsl::UMax => (Builtin::Max, Unsigned),
        Glsl::SMax => (Builtin::Max, Signed),
        Glsl::NMax => (Builtin::NMax, Float),
        Glsl::FClamp => (Builtin::Clamp, Float),
        Glsl::UClamp => (Builtin::Clamp, Unsigned),
        Glsl::SClamp => (Builtin::Clamp, Signed),
        Glsl::NClamp => (Builtin::NClamp, Float),
        Glsl::FMix => (Builtin::Mix, Float),
        Glsl::Step => (Builtin::Step, Float),
        Glsl::SmoothStep => (Builtin::SmoothStep, Float),
        Glsl::Fma => (Builtin::Fma, Float),
        Glsl::Normalize => (Builtin::Normalize, Float),
        Glsl::FaceForward => (Builtin::FaceForward, Float),
        Glsl::Reflect => (Builtin::Reflect, Float),
        _ => return None,
    })
}

/// The functions whose types are fixed.
fn packing(op: Glsl) -> Option<Builtin> {
    Some(match op {
        Glsl::PackSnorm4x8 => Builtin::PackSnorm4x8,
        Glsl::PackUnorm4x8 => Builtin::PackUnorm4x8,
        Glsl::PackSnorm2x16 => Builtin::PackSnorm2x16,
        Glsl::PackUnorm2x16 => Builtin::PackUnorm2x16,
        Glsl::PackHalf2x16 => Builtin::PackHalf2x16,
        Glsl::UnpackSnorm4x8 => Builtin::UnpackSnorm4x8,
        Glsl::UnpackUnorm4x8 => Builtin::UnpackUnorm4x8,
        Glsl::UnpackSnorm2x16 => Builtin::UnpackSnorm2x16,
        Glsl::UnpackUnorm2x16 => Builtin::UnpackUnorm2x16,
        Glsl::UnpackHalf2x16 => Builtin::UnpackHalf2x16,
        _ => return None,
    })
}

impl Builder<'_, '_> {
    pub(super) fn extended(&mut self, inst: &Instruction) -> Result<()> {
        let set = self.lowering.spirv.instruction_sets.get(&inst.word(0)?);
        let set = set.ok_or_else(|| Error::invalid("the instruction set is not imported"))?;
        let (number, inst) = (inst.word(1)?, &inst.skip(2));
        match (set.as_str(), Glsl::from_u32(number)) {
            ("GLSL.std.450", Some(op)) => {
                let value = self.glsl(op, inst)?;
                self.define_computed(inst, value)
            }
            ("NonSemantic.DebugPrintf", _) => self.print(inst),
            ("NonSemantic.DebugBreak", _) => {
                self.report(Check::Assertion, "the shader reached DebugBreak");
                Ok(())
            }
            _ => Err(Error::unsupported(format_args!("instruction {number} of {set}"))),
        }
    }

    fn print(&mut self, inst: &Instruction) -> Result<()> {
        let format =
            self.lowering.spirv.strings.get(&inst.word(0)?).ok_or_else(|| Error::invalid("the format is no string"))?;
        self.lowering.count_work(format.len() as u64 / 16)?;
        let values = inst.rest(1).iter().map(|&id| Ok(self.expr(id)?.widened())).collect::<Result<Vec<_>>>()?;
        ensure!(values.iter().all(|value| value.ty.shape().is_some()), "a printed value is no scalar or vector");
        self.perform(ir::Op::Print { format: format.as_str().into(), at: self.at }, values);
        Ok(())
    }

    fn glsl(&mut self, op: Glsl, inst: &Instruction) -> Result<Expr> {
        if let Some((builtin, class)) = componentwise(op) {
            return self.function_of(builtin, inst, class);
        }
        if let Some(builtin) = packing(op)
            && let Signature::Fixed(&[operand], result) = builtin.properties().signature
        {
            return Ok(Expr::builtin(builtin, self.operands_as(inst, 1, operand)?, result));
        }
        let ty = self.result_type(inst)?;
        let (double, words) = (Type::Scalar(Scalar::F64), Type::Vector(Scalar::U32, 2));
        match op {
            Glsl::PackDouble2x32 => Ok(self.operand_as(inst, 0, words)?.bitcast(double)),
            Glsl::UnpackDouble2x32 => Ok(self.operand_as(inst, 0, double)?.bitcast(words)),
            Glsl::Length => self.reduction(Builtin::Length, inst),
            Glsl::Distance => self.reduction(Builtin::Distance, inst),
            Glsl::Cross if matches!(ty, Type::Vector(_, 3)) => self.function_of(Builtin::Cross, inst, Class::Float),
            Glsl::Refract => {
                let mut call = self.function_of(Builtin::Refract, inst, Class::Float)?;
                let scalar = ty.scalar().ok_or_else(mismatch)?;
                let eta = self.operand_in(inst, 2, Class::Float)?.convert(scalar);
                call.args.push(self.coerce(eta, Type::Scalar(scalar))?);
                Ok(call)
            }
            Glsl::Determinant | Glsl::MatrixInverse => {
                let matrix = self.operand(inst, 0)?;
                match matrix.ty {
                    Type::Matrix { columns, rows, .. } if columns != rows => Err(mismatch()),
                    ty @ Type::Matrix { .. } if op == Glsl::MatrixInverse => {
                        Ok(Expr::builtin(Builtin::Inverse, vec![matrix], ty))
                    }
                    Type::Matrix { scalar, .. } => {
                        Ok(Expr::builtin(Builtin::Determinant, vec![matrix], Type::Scalar(scalar)))
                    }
                    _ => Err(mismatch()),
                }
            }
            Glsl::FindILsb => self.count_bits(Builtin::FindLsb, inst, Class::Integer),
            Glsl::FindSMsb => self.count_bits(Builtin::FindMsb, inst, Class::Signed),
            Glsl::FindUMsb => self.count_bits(Builtin::FindMsb, inst, Class::Unsigned),
            Glsl::Ldexp => {
                let mut call = self.function_of(Builtin::Ldexp, inst, Class::Float)?;
                let exponent = saturate_to_i32(self.operand_in(inst, 1, Class::Signed)?);
                call.args.push(self.coerce(exponent, ty.with_scalar(Scalar::I32))?);
                Ok(call)
            }
            Glsl::Modf | Glsl::ModfStruct | Glsl::Frexp | Glsl::FrexpStruct => self.two_parts(op, inst),
            // An input has one value for the whole pixel, which has one sample at its centre.
            Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample => self.load_through(inst.word(0)?),
            Glsl::InterpolateAtOffset if self.is_flat(inst.word(0)?)? => self.load_through(inst.word(0)?),
            Glsl::InterpolateAtOffset => self.interpolate_at_offset(inst, Class::Float.of(ty)?),
            _ => Err(Error::invalid(format_args!("{op:?} doesn't apply to this type"))),
        }
    }

    fn two_parts(&mut self, op: Glsl, inst: &Instruction) -> Result<Expr> {
        let value = self.operand_in(inst, 0, Class::Float)?;
        let call = |builtin, ty| Expr::builtin(builtin, vec![value.clone()], ty);
        let result = self.lowering.ty(inst.ty)?;
        let into_pointer = matches!(op, Glsl::Modf | Glsl::Frexp);
        let (first, second) = if matches!(op, Glsl::Modf | Glsl::ModfStruct) {
            (call(Builtin::ModfFract, value.ty), call(Builtin::Trunc, value.ty))
        } else {
            let exponent = if into_pointer { self.pointer(inst.word(1)?)?.pointee.ty } else { result.part(1)?.ty };
            let scalar = Class::Integer.of(exponent)?.scalar().ok_or_else(mismatch)?;
            (
                call(Builtin::FrexpSignificand, value.ty),
                call(Builtin::FrexpExponent, value.ty.with_scalar(Scalar::I32)).convert(scalar),
            )
        };
        if !into_pointer {
            let first = self.under_modes(inst, first);
            return self.construct(&result, vec![first, second]);
        }
        let second = self.materialize(second);
        let pointer = self.pointer(inst.word(1)?)?;
        self.store(pointer, second)?;
        Ok(first)
    }

    /// Whether the pointer leads into an input, or a member of one, that has the same value all over its primitive.
    fn is_flat(&mut self, pointer: u32) -> Result<bool> {
        let Target::Place(place) = self.pointer(pointer)?.target else { return Ok(false) };
        let ir::Op::Global(global) = place.root().op else { return Ok(false) };
        // The elements of an array are all interpolated alike, so the first stands for one that is picked at run time.
        let steps: Vec<&Expr> = std::iter::successors(Some(&place), |step| step.args.first()).collect();
        let path = steps.iter().rev().skip(1).map(|step| if let ir::Op::Part(index) = step.op { index } else { 0 });
        let mut ports = self.lowering.module.globals[global].ports.iter().flatten();
        let port = ports.find(|port| port.path.iter().zip(path.clone()).all(|(&own, index)| own == index));
        Ok(port.is_some_and(|port| port.interpolation == ir::Interpolation::Flat))
    }

    /// Follows the input's derivatives from the centre of the pixel. The instruction may be in a branch that the quad
    /// doesn't take together, so they are taken at the start of the function, unless an index isn't known there.
    fn interpolate_at_offset(&mut self, inst: &Instruction, ty: Type) -> Result<Expr> {
        let input = self.load_through(inst.word(0)?)?;
        let input = self.coerce(input, ty)?;
        let is_fixed = !input.any(&|part| !matches!(part.op, ir::Op::Global(_) | ir::Op::Part(_)));
        let mut value = self.materialize(input.clone());
        let (source, at) = if is_fixed { (input, self.function.at) } else { (value.clone(), self.at) };
        let mut slopes = Vec::new();
        let mut statements = self.nested(|builder| {
            for kind in [GroupKind::Dpdx, GroupKind::Dpdy] {
                let slope = builder.group_operation(kind, None, vec![source.clone()], ty);
                slopes.push(builder.materialize(slope));
            }
            Ok(())
        })?;
        statements.iter_mut().for_each(|statement| statement.at = at);
        if is_fixed { &mut self.prologue } else { &mut self.body }.extend(statements);

        let offset = self.operand_in(inst, 1, Class::Float)?.convert(ty.scalar().ok_or_else(mismatch)?);
        ensure!(matches!(offset.ty, Type::Vector(_, 2)), "the offset is not two floats");
        for (slope, distance) in slopes.into_iter().zip(offset.split()) {
            value = value.binary(Binary::Add, slope.binary(Binary::Mul, distance));
        }
        Ok(value)
    }
}

/// A signed integer, or a vector of them, as the nearest `i32`.
pub fn saturate_to_i32(value: Expr) -> Expr {
    let Some((wide @ Scalar::Int(64), count)) = value.ty.shape() else { return value.convert(Scalar::I32) };
    let bound = |bound: i32| Expr::literal(wide, i64::from(bound) as u64).splat(count);
    let ty = value.ty;
    Expr::builtin(Builtin::Clamp, vec![value, bound(i32::MIN), bound(i32::MAX)], ty).convert(Scalar::I32)
}
