//! Extended instructions: GLSL.std.450, and the non-semantic sets that do something.

use super::Definition;
use super::builder::{Builder, Class, mismatch};
use super::pointer::Target;
use crate::error::{Error, Result, ensure};
use crate::ir::{self, Binary, Check, Expr, Scalar, Type};
use crate::read::Instruction;
use rspirv::spirv::{Decoration, GlslStd450Op as Glsl};

/// The runtime's name, arity and class of the functions whose operands have the result's type.
fn componentwise(op: Glsl) -> Option<(&'static str, usize, Class)> {
    use Class::*;
    Some(match op {
        Glsl::Round => ("round", 1, Float),
        Glsl::RoundEven => ("round_even", 1, Float),
        Glsl::Trunc => ("trunc", 1, Float),
        Glsl::FAbs => ("abs", 1, Float),
        Glsl::SAbs => ("abs", 1, Signed),
        Glsl::FSign => ("sign", 1, Float),
        Glsl::SSign => ("sign", 1, Signed),
        Glsl::Floor => ("floor", 1, Float),
        Glsl::Ceil => ("ceil", 1, Float),
        Glsl::Fract => ("fract", 1, Float),
        Glsl::Radians => ("radians", 1, Float),
        Glsl::Degrees => ("degrees", 1, Float),
        Glsl::Sin => ("sin", 1, Float),
        Glsl::Cos => ("cos", 1, Float),
        Glsl::Tan => ("tan", 1, Float),
        Glsl::Asin => ("asin", 1, Float),
        Glsl::Acos => ("acos", 1, Float),
        Glsl::Atan => ("atan", 1, Float),
        Glsl::Sinh => ("sinh", 1, Float),
        Glsl::Cosh => ("cosh", 1, Float),
        Glsl::Tanh => ("tanh", 1, Float),
        Glsl::Asinh => ("asinh", 1, Float),
        Glsl::Acosh => ("acosh", 1, Float),
        Glsl::Atanh => ("atanh", 1, Float),
        Glsl::Atan2 => ("atan2", 2, Float),
        Glsl::Pow => ("pow", 2, Float),
        Glsl::Exp => ("exp", 1, Float),
        Glsl::Log => ("log", 1, Float),
        Glsl::Exp2 => ("exp2", 1, Float),
        Glsl::Log2 => ("log2", 1, Float),
        Glsl::Sqrt => ("sqrt", 1, Float),
        Glsl::InverseSqrt => ("inverse_sqrt", 1, Float),
        Glsl::FMin => ("min", 2, Float),
        Glsl::UMin => ("min", 2, Unsigned),
        Glsl::SMin => ("min", 2, Signed),
        Glsl::NMin => ("nmin", 2, Float),
        Glsl::FMax => ("max", 2, Float),
        Glsl::UMax => ("max", 2, Unsigned),
        Glsl::SMax => ("max", 2, Signed),
        Glsl::NMax => ("nmax", 2, Float),
        Glsl::FClamp => ("clamp", 3, Float),
        Glsl::UClamp => ("clamp", 3, Unsigned),
        Glsl::SClamp => ("clamp", 3, Signed),
        Glsl::NClamp => ("nclamp", 3, Float),
        Glsl::FMix => ("mix", 3, Float),
        Glsl::Step => ("step", 2, Float),
        Glsl::SmoothStep => ("smoothstep", 3, Float),
        Glsl::Fma => ("fma", 3, Float),
        Glsl::Normalize => ("normalize", 1, Float),
        Glsl::FaceForward => ("face_forward", 3, Float),
        Glsl::Reflect => ("reflect", 2, Float),
        _ => return None,
    })
}

/// The runtime's name, operand type and result type of the functions on fixed types.
fn fixed(op: Glsl) -> Option<(&'static str, Type, Type)> {
    let (word, vec2, vec4) = (Type::U32, Type::Vector(Scalar::F32, 2), Type::Vector(Scalar::F32, 4));
    Some(match op {
        Glsl::PackSnorm4x8 => ("pack_snorm4x8", vec4, word),
        Glsl::PackUnorm4x8 => ("pack_unorm4x8", vec4, word),
        Glsl::PackSnorm2x16 => ("pack_snorm2x16", vec2, word),
        Glsl::PackUnorm2x16 => ("pack_unorm2x16", vec2, word),
        Glsl::PackHalf2x16 => ("pack_half2x16", vec2, word),
        Glsl::UnpackSnorm4x8 => ("unpack_snorm4x8", word, vec4),
        Glsl::UnpackUnorm4x8 => ("unpack_unorm4x8", word, vec4),
        Glsl::UnpackSnorm2x16 => ("unpack_snorm2x16", word, vec2),
        Glsl::UnpackUnorm2x16 => ("unpack_unorm2x16", word, vec2),
        Glsl::UnpackHalf2x16 => ("unpack_half2x16", word, vec2),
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
                self.define(inst, value)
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
        self.lowering.spend(format.len() as u64 / 16)?;
        let values = inst.rest(1).iter().map(|&id| self.expr(id)).collect::<Result<Vec<_>>>()?;
        ensure!(values.iter().all(|value| value.ty.shape().is_some()), "a printed value is no scalar or vector");
        self.perform(ir::Op::Print { format: format.as_str().into(), at: self.at }, values);
        Ok(())
    }

    fn glsl(&mut self, op: Glsl, inst: &Instruction) -> Result<Expr> {
        if let Some((name, arity, class)) = componentwise(op) {
            return self.function_of(name, inst, arity, class);
        }
        if let Some((name, operand, result)) = fixed(op) {
            return Ok(Expr::builtin(name, self.operands_as(inst, 1, operand)?, result));
        }
        let ty = self.result_type(inst)?;
        let (double, words) = (Type::Scalar(Scalar::Float(64)), Type::Vector(Scalar::U32, 2));
        match op {
            Glsl::PackDouble2x32 => Ok(self.operand_as(inst, 0, words)?.bitcast(double)),
            Glsl::UnpackDouble2x32 => Ok(self.operand_as(inst, 0, double)?.bitcast(words)),
            Glsl::Length => self.reduction("length", inst, 1),
            Glsl::Distance => self.reduction("distance", inst, 2),
            Glsl::Cross if matches!(ty, Type::Vector(_, 3)) => self.function_of("cross", inst, 2, Class::Float),
            Glsl::Refract => {
                let mut call = self.function_of("refract", inst, 2, Class::Float)?;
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
                        Ok(Expr::builtin("inverse", vec![matrix], ty))
                    }
                    Type::Matrix { scalar, .. } => Ok(Expr::builtin("determinant", vec![matrix], Type::Scalar(scalar))),
                    _ => Err(mismatch()),
                }
            }
            Glsl::FindILsb => self.count_bits("find_lsb", inst, Class::Integer),
            Glsl::FindSMsb => self.count_bits("find_msb", inst, Class::Signed),
            Glsl::FindUMsb => self.count_bits("find_msb", inst, Class::Unsigned),
            Glsl::Ldexp => {
                let mut call = self.function_of("ldexp", inst, 1, Class::Float)?;
                let exponent = saturate_to_i32(self.operand_in(inst, 1, Class::Signed)?);
                call.args.push(self.coerce(exponent, ty.with_scalar(Scalar::I32))?);
                Ok(call)
            }
            Glsl::Modf | Glsl::ModfStruct | Glsl::Frexp | Glsl::FrexpStruct => self.two_parts(op, inst),
            // An input has one value for the whole pixel, which has one sample at its centre.
            Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample => self.load(inst.word(0)?),
            Glsl::InterpolateAtOffset if self.is_flat(inst.word(0)?)? => self.load(inst.word(0)?),
            Glsl::InterpolateAtOffset => self.interpolate_at_offset(inst, Class::Float.of(ty)?),
            _ => Err(Error::invalid(format_args!("{op:?} doesn't apply to this type"))),
        }
    }

    fn two_parts(&mut self, op: Glsl, inst: &Instruction) -> Result<Expr> {
        let value = self.operand_in(inst, 0, Class::Float)?;
        let call = |name, ty| Expr::builtin(name, vec![value.clone()], ty);
        let result = self.lowering.ty(inst.ty)?;
        let into_pointer = matches!(op, Glsl::Modf | Glsl::Frexp);
        let (first, second) = if matches!(op, Glsl::Modf | Glsl::ModfStruct) {
            (call("modf_fract", value.ty), call("trunc", value.ty))
        } else {
            let exponent = if into_pointer { self.pointer(inst.word(1)?)?.pointee.ty } else { result.part(1)?.ty };
            let scalar = Class::Integer.of(exponent)?.scalar().ok_or_else(mismatch)?;
            (
                call("frexp_significand", value.ty),
                call("frexp_exponent", value.ty.with_scalar(Scalar::I32)).convert(scalar),
            )
        };
        if !into_pointer {
            return self.construct(&result, vec![first, second]);
        }
        let second = self.hold(second);
        self.store(inst.word(1)?, second)?;
        Ok(first)
    }

    /// Whether the pointer leads into an input, or a member of one, that has the same value all over its primitive.
    fn is_flat(&mut self, pointer: u32) -> Result<bool> {
        let Target::Place(place) = self.pointer(pointer)?.target else { return Ok(false) };
        let ir::Op::Global(global) = place.root().op else { return Ok(false) };
        let declared = self.lowering.definitions.iter().find_map(|(&id, definition)| match definition {
            Definition::Variable(known, ty) if *known == global => Some((id, ty)),
            _ => None,
        });
        let Some((id, ty)) = declared else { return Ok(false) };
        let annotations = &self.lowering.spirv.annotations;
        let (mut is_flat, mut ty) = (annotations.of(id).has(Decoration::Flat), self.lowering.pointee(ty)?.1);
        let steps: Vec<&Expr> = std::iter::successors(Some(&place), |step| step.args.first()).collect();
        for step in steps.into_iter().rev().skip(1) {
            let index = if let ir::Op::Part(index) = step.op { index } else { 0 };
            is_flat |= annotations.of_member(ty.id, index as usize).has(Decoration::Flat);
            let Ok(part) = ty.part(index) else { break };
            ty = part.clone();
        }
        Ok(is_flat)
    }

    /// Follows the input's derivatives from the centre of the pixel.
    fn interpolate_at_offset(&mut self, inst: &Instruction, ty: Type) -> Result<Expr> {
        let centre = self.load(inst.word(0)?)?;
        let centre = self.coerce(centre, ty)?;
        let centre = self.hold(centre);
        let offset = self.operand_in(inst, 1, Class::Float)?.convert(ty.scalar().ok_or_else(mismatch)?);
        ensure!(matches!(offset.ty, Type::Vector(_, 2)), "the offset is not two floats");
        let mut value = centre.clone();
        for (name, distance) in ["dpdx", "dpdy"].into_iter().zip(offset.split()) {
            let slope = self.wait(name, None, vec![centre.clone()], ty);
            value = value.binary(Binary::Add, self.hold(slope).binary(Binary::Mul, distance));
        }
        Ok(value)
    }
}

/// A signed integer, or a vector of them, as the nearest `i32`.
pub fn saturate_to_i32(value: Expr) -> Expr {
    let Some((wide @ Scalar::Int(64), count)) = value.ty.shape() else { return value.convert(Scalar::I32) };
    let bound = |bound: i32| Expr::literal(wide, i64::from(bound) as u64).splat(count);
    let ty = value.ty;
    Expr::builtin("clamp", vec![value, bound(i32::MIN), bound(i32::MAX)], ty).convert(Scalar::I32)
}
