//! Constants, and the values that the user gives to specialization constants.

use super::builder::{Builder, Form, Value};
use super::types::SpvType;
use super::{Definition, Lowering, evaluate};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::float;
use crate::ir::{self, BuiltIn, Constant, Expr, Scalar, Type};
use crate::names;
use crate::read::Instruction;
use rspirv::spirv::{Decoration, Op};

/// A value for the specialization constant with this name or SpecId.
#[derive(Clone, Debug)]
pub struct Specialization {
    pub constant: String,
    pub value: SpecializedValue,
}

#[derive(Clone, Debug)]
pub enum SpecializedValue {
    Text(String),
    Bits(u64),
}

/// Structs and inner arrays up to this size are spelled out where they are used.
const INLINED_BYTES: u64 = 128;

impl Specialization {
    fn names(&self, name: &str, spec_id: Option<u32>) -> bool {
        match self.constant.parse() {
            Ok(id) => spec_id == Some(id),
            Err(_) => spec_id.is_some() && (name == self.constant || names::upper_case(name) == self.constant),
        }
    }

    fn bits(&self, scalar: Scalar) -> Result<u64> {
        let text = match &self.value {
            SpecializedValue::Bits(bits) if scalar == Scalar::Bool => return Ok((*bits != 0).into()),
            SpecializedValue::Bits(bits) => return Ok(*bits),
            SpecializedValue::Text(text) => text.replace(['_', ' '], ""),
        };
        // A literal may have the suffix of the constant's own type.
        let suffix = names::type_name(Type::Scalar(scalar), &ir::Types::default());
        let text = text.strip_suffix(&suffix).unwrap_or(&text);
        let (expected, bits) = match scalar {
            Scalar::Bool => ("`true` or `false`".into(), text.parse::<bool>().ok().map(u64::from)),
            // Through f64, a 32-bit float would be rounded twice.
            Scalar::F32 => ("a number".into(), text.parse::<f32>().ok().map(|value| value.to_bits().into())),
            Scalar::Float(bits) => ("a number".into(), text.parse().ok().map(|value| float::encode(bits, value))),
            Scalar::Int(bits) | Scalar::Uint(bits) => {
                let least = if scalar == Scalar::Int(bits) { -(1i128 << (bits - 1)) } else { 0 };
                let most = least + ((1 << bits) - 1);
                let value = match text.split_once("0x") {
                    Some((sign @ ("" | "-"), digits)) => i128::from_str_radix(&format!("{sign}{digits}"), 16),
                    _ => text.parse(),
                };
                let value = value.ok().filter(|value| (least..=most).contains(value));
                (format!("an integer from {least} to {most}"), value.map(|value| value as u64))
            }
        };
        let message = || format!("the specialization constant `{}` takes {expected}, not `{text}`", self.constant);
        bits.ok_or_else(|| Error::new(ErrorKind::Option, message()))
    }
}

impl Lowering<'_> {
    pub(super) fn declare_constant(&mut self, inst: &Instruction) -> Result<Value> {
        let ty = self.ty(inst.ty)?;
        ensure!(ty.ty != Type::Void && !self.module.types.is_unsized(ty.ty), "a constant has a type without a size");
        let decorations = self.spirv.annotations.of(inst.id);
        let name = self.spirv.annotations.name(inst.id);
        let is_specializable = matches!(inst.op, Some(Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse));
        let spec_id = decorations.get(Decoration::SpecId).filter(|_| is_specializable);

        let mut value = self.constant_value(inst, &ty)?;
        let mut given = self.specializations.iter().filter(|given| given.names(name, spec_id));
        if let (Some(given), Type::Scalar(scalar)) = (given.next_back(), ty.ty) {
            value = Expr::literal(scalar, given.bits(scalar)?);
        }
        if decorations.get(Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32) {
            let size = evaluate::constant(&value, &self.module)?;
            let size: Vec<u32> = size.split().iter().filter_map(|part| Some(part.as_literal()? as u32)).collect();
            self.workgroup_size =
                Some(size.try_into().map_err(|_| Error::invalid("WorkgroupSize is not three numbers"))?);
        }

        let is_named = match ty.ty {
            Type::Array(_) => true,
            Type::Struct(_) => self.module.types.bytes(ty.ty) > INLINED_BYTES,
            _ => spec_id.is_some() || inst.op == Some(Op::SpecConstantOp) && !name.is_empty(),
        };
        if is_named && value.op != ir::Op::Zero {
            let constant = Constant { source_name: name.into(), name: String::new(), spec_id, value };
            value = Expr::new(ir::Op::Constant(self.module.constants.add(constant)), vec![], ty.ty);
        }
        Ok(Value { ty, form: Form::Expr(value) })
    }

    fn constant_value(&mut self, inst: &Instruction, ty: &SpvType) -> Result<Expr> {
        let as_op = |op| Instruction { op: Some(op), ..*inst };
        match (inst.op, ty.ty) {
            (Some(Op::ConstantTrue | Op::SpecConstantTrue), Type::BOOL) => Ok(Expr::bool(true)),
            (Some(Op::ConstantFalse | Op::SpecConstantFalse), Type::BOOL) => Ok(Expr::bool(false)),
            (Some(Op::Constant | Op::SpecConstant), Type::Scalar(scalar)) if scalar != Scalar::Bool => {
                let high = if scalar.bits() == 64 { inst.word(1)? } else { 0 };
                Ok(Expr::literal(scalar, u64::from(high) << 32 | u64::from(inst.word(0)?)))
            }
            (Some(Op::ConstantTrue | Op::SpecConstantTrue | Op::ConstantFalse | Op::SpecConstantFalse), _)
            | (Some(Op::Constant | Op::SpecConstant), _) => Err(Error::invalid("the constant doesn't fit its type")),
            (Some(Op::ConstantNull | Op::Undef), _) => Ok(Expr::zero(ty.ty)),
            (Some(Op::ConstantComposite | Op::SpecConstantComposite), _) => self.fold(&as_op(Op::CompositeConstruct)),
            (Some(Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT), _) => {
                self.fold(&as_op(Op::CompositeConstructReplicateEXT))
            }
            (Some(Op::SpecConstantOp), _) => {
                let opcode = inst.word(0)?;
                self.fold(&Instruction { opcode, op: Op::from_u32(opcode), ..inst.skip(1) })
            }
            _ if inst.opcode == Instruction::CONSTANT_DATA => constant_data(inst, ty),
            _ => Err(Error::unsupported(inst.name())),
        }
    }

    /// Lowers the instruction as if it stood in a function, and runs the result.
    fn fold(&mut self, inst: &Instruction) -> Result<Expr> {
        ensure!(inst.op != Some(Op::FunctionCall), "a constant calls a function");
        let mut builder = Builder::new(self, inst.at);
        builder.instruction(inst)?;
        let result = builder.expr(inst.id)?;
        let body = std::mem::take(&mut builder.body);
        let mut value = evaluate::run(&body, &result, &self.module)?;
        value.rewrite(&mut |part| {
            if let ir::Op::Constant(id) = part.op
                && self.module.types.bytes(part.ty) <= INLINED_BYTES
                && self.module.constants[id].source_name.is_empty()
            {
                *part = self.module.constants[id].value.clone();
            }
        });
        let mut size = 0;
        value.walk(&mut |_| size += 1);
        self.spend(size)?;
        Ok(value)
    }

    /// The value of a constant that must be an integer.
    pub(super) fn constant_integer(&self, id: u32) -> Result<i64> {
        let value = match self.definition(id)? {
            Definition::Value(Value { form: Form::Expr(expr), .. }) if expr.ty.shape().is_some() => {
                Some(evaluate::constant(expr, &self.module)?)
            }
            _ => None,
        };
        match value.map(|value| (value.op, value.ty)) {
            Some((ir::Op::Literal(bits), Type::Scalar(scalar @ Scalar::Int(_)))) => Ok(scalar.sign_extend(bits)),
            Some((ir::Op::Literal(bits), Type::Scalar(Scalar::Uint(_)))) => Ok(bits.try_into().unwrap_or(i64::MAX)),
            _ => Err(Error::invalid(format_args!("%{id} is not a constant integer"))),
        }
    }

    /// Refuses a value for a constant that the module doesn't have, or a second one for a constant.
    pub(super) fn check_specializations(&self) -> Result<()> {
        let constants = || self.module.constants.values().filter(|constant| constant.spec_id.is_some());
        let names = |given: &Specialization, constant: &Constant| given.names(&constant.source_name, constant.spec_id);
        let refuse = |message: String| Err(Error::new(ErrorKind::Option, message));
        for (index, given) in self.specializations.iter().enumerate() {
            let Some(constant) = constants().find(|constant| names(given, constant)) else {
                let describe = |constant: &Constant| match (&*constant.source_name, constant.spec_id.unwrap_or(0)) {
                    ("", id) => id.to_string(),
                    (name, id) => format!("{name} ({id})"),
                };
                let known: Vec<String> = constants().map(describe).collect();
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                return refuse(format!(
                    "there is no specialization constant `{}`; the module has {known}",
                    given.constant
                ));
            };
            if self.specializations[..index].iter().any(|earlier| names(earlier, constant)) {
                return refuse(format!("the specialization constant `{}` is given twice", given.constant));
            }
        }
        Ok(())
    }
}

/// An array of integers that are packed into the operands (SPV_KHR_constant_data).
fn constant_data(inst: &Instruction, ty: &SpvType) -> Result<Expr> {
    let shape = ty.layout.as_deref().zip(ty.part(0).ok().map(|element| element.ty));
    let Some((&ir::Layout::Array { length: Some(length), .. }, Type::Scalar(scalar))) = shape else {
        return Err(Error::invalid("constant data is not an array of integers"));
    };
    let bytes: Vec<u8> = inst.operands.iter().flat_map(|word| word.to_le_bytes()).collect();
    let number = |bytes: &[u8]| Expr::literal(scalar, bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low)));
    let elements: Vec<Expr> = bytes.chunks_exact(scalar.bytes() as usize).take(length as usize).map(number).collect();
    ensure!(scalar.is_integer() && elements.len() == length as usize, "constant data doesn't fit its type");
    Ok(Expr::new(ir::Op::Construct, elements, ty.ty))
}
