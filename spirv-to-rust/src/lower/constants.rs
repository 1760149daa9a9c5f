//! Constants, with the values that specialization has given them.

use super::builder::{Builder, Form, Value};
use super::types::SpvType;
use super::{Definition, Lowering, evaluate, specialization};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::ir::{self, BuiltIn, Constant, Expr, Scalar, Type};
use crate::read::Instruction;
use rspirv::spirv::{Decoration, Op};

/// Structs and inner arrays up to this size are spelled out where they are used.
const INLINED_BYTES: u64 = 128;

impl Lowering<'_> {
    pub(super) fn declare_constant(&mut self, inst: &Instruction) -> Result<Value> {
        let ty = self.ty(inst.ty)?;
        ensure!(ty.ty != Type::Void && !self.module.types.is_unsized(ty.ty), "a constant has a type without a size");
        let decorations = self.spirv.annotations.of(inst.id);
        let name = self.spirv.annotations.name(inst.id);
        let spec_id = specialization::spec_id(inst, self.spirv);

        let mut value = self.constant_value(inst, &ty)?;
        if let (Some(bits), Type::Scalar(scalar)) = (spec_id.and_then(|id| self.specializations.given(id)), ty.ty) {
            value = if scalar == Scalar::Bool { Expr::bool(bits != 0) } else { Expr::literal(scalar, bits) };
        }
        if decorations.get(Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32) {
            let size = evaluate::constant(&value, &self.module)?;
            let size: Vec<u32> = size.split().iter().filter_map(|part| Some(part.as_literal()? as u32)).collect();
            let size = size.try_into().map_err(|_| Error::invalid("WorkgroupSize is not three numbers"))?;
            self.workgroup_size = Some((inst.id, size));
        }

        let is_named = match ty.ty {
            // Neither target can have one in a static.
            _ if self.module.types.has_cooperative(ty.ty) => false,
            Type::Array(_) => true,
            Type::Struct(_) => self.module.types.bytes(ty.ty) > INLINED_BYTES,
            _ => spec_id.is_some() || inst.op == Some(Op::SpecConstantOp) && !name.is_empty(),
        };
        if is_named && value.op != ir::Op::Zero {
            let constant = Constant { source_name: name.into(), name: String::new(), spec_id, is_alias: false, value };
            value = Expr::new(ir::Op::Constant(self.module.constants.add(constant)), vec![], ty.ty);
        }
        Ok(Value { ty, form: Form::Expr(value) })
    }

    /// Gives tests each name that the module has for a constant. naga writes equal constants once, under all their
    /// names, and code that uses the same number gets that id too. So code can't refer to these names.
    pub(super) fn add_aliases(&mut self) -> Result<()> {
        for inst in &self.spirv.declarations {
            let Some(Definition::Value(Value { form: Form::Expr(value), .. })) = self.definitions.get(&inst.id) else {
                continue;
            };
            if self.module.types.has_cooperative(value.ty) {
                continue;
            }
            let (value, annotations) = (value.clone(), &self.spirv.annotations);
            let has_own_name = matches!(value.op, ir::Op::Constant(_));
            let names =
                annotations.all_names(inst.id).filter(|&name| !has_own_name || name != annotations.name(inst.id));
            for name in names.filter(|name| !name.starts_with("gl_") && inst.op != Some(Op::Undef)) {
                let (source_name, value) = (name.into(), value.clone());
                self.count_nodes(&value)?;
                self.module.constants.add(Constant {
                    source_name,
                    name: String::new(),
                    spec_id: None,
                    is_alias: true,
                    value,
                });
            }
        }
        Ok(())
    }

    fn count_nodes(&mut self, value: &Expr) -> Result<()> {
        let mut size = 0;
        value.walk(&mut |_| size += 1);
        self.count_work(size)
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
        let modes = if inst.op == Some(Op::FConvert) { self.common_float_modes() } else { Some(Default::default()) };
        let differ = || Error::unsupported("a converted constant among entry points with different float modes");
        let mut builder = Builder { modes: modes.ok_or_else(differ)?, ..Builder::new(self, inst.at) };
        builder.instruction(inst)?;
        let result = builder.expr(inst.id)?;
        let body = std::mem::take(&mut builder.body);
        let mut value = evaluate::run(&body, &result, &self.module).map_err(|error| match error.kind() {
            ErrorKind::Unsupported => error.followed_by(format_args!(" ({})", inst.name())),
            _ => error,
        })?;
        value.rewrite(&mut |part| {
            if let ir::Op::Constant(id) = part.op
                && self.module.types.bytes(part.ty) <= INLINED_BYTES
                && self.module.constants[id].source_name.is_empty()
            {
                *part = self.module.constants[id].value.clone();
            }
        });
        self.count_nodes(&value)?;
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

    /// Turns an error about the size of one of `ids` into one that only leaves out the functions that
    /// use it, if specialization constants decide that size.
    /// Pipelines always set such constants, so their defaults needn't make sense.
    pub(super) fn blame_constants(&self, ids: &[u32], error: Error) -> Error {
        let setting = |(id, name): (u32, &str)| match self.constant_integer(id) {
            Ok(value) => format!("{name} = {value}"),
            Err(_) => name.into(),
        };
        let settings: Vec<String> = self.specializations.deciding(ids).into_iter().map(setting).collect();
        if settings.is_empty() {
            return error;
        }
        let hint = format!(", with {}: set the specialization constants by `spec(…)` or `--spec`", settings.join(", "));
        Error::new(ErrorKind::Unsupported, format!("{}{hint}", error.problem()))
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
