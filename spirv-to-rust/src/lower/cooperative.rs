//! SPV_KHR_cooperative_matrix. [`ir::cooperative`](crate::ir::CooperativeMatrix) says how the IR has it.

use super::builder::{Builder, Class, mismatch};
use super::bytes::Bytes;
use super::pointer::Target;
use super::types::{Kind, SpvType};
use super::{Lowering, alignment, convert};
use crate::error::{Error, Result, ensure};
use crate::ir::{
    self, Binary, Builtin, CooperativeMatrix, Dim, Expr, GroupKind, GroupOp, Local, MatrixLines, MatrixUse, MemoryOp,
    Scalar, StmtKind, Type,
};
use crate::limits;
use crate::read::Instruction;
use rspirv::spirv::{CooperativeMatrixLayout, CooperativeMatrixOperands as Flags, Op, Scope};

impl Lowering<'_> {
    pub(super) fn declare_cooperative(&mut self, inst: &Instruction) -> Result<SpvType> {
        let component = self.ty(inst.word(0)?)?;
        let (Type::Scalar(scalar), Kind::Plain) = (component.ty, &component.kind) else { return Err(mismatch()) };
        ensure!(scalar != Scalar::Bool, "the components are no numbers");
        let shaped = || {
            let number = |index| self.constant_integer(inst.word(index)?);
            let is_of_workgroup = match Scope::from_u32(number(1)? as u32) {
                Some(Scope::Subgroup) => false,
                Some(Scope::Workgroup) => true,
                _ => return Err(Error::unsupported("a cooperative matrix of other than a subgroup or a workgroup")),
            };
            let side = |index| {
                let length = number(index)?;
                ensure!(length > 0, "a cooperative matrix has {length} rows or columns");
                limits::MATRIX_SIDE.check(length as u64).map(|()| length as u16)
            };
            let usage = [MatrixUse::A, MatrixUse::B, MatrixUse::Accumulator].get(number(4)? as usize).copied();
            let usage = usage.ok_or_else(|| Error::invalid("the use of the matrix is unknown"))?;
            Ok(CooperativeMatrix { scalar, rows: side(2)?, columns: side(3)?, usage, is_of_workgroup })
        };
        let matrix = shaped().map_err(|error| self.blame_constants(inst.rest(1), error))?;
        Ok(SpvType::new(inst.id, Type::Cooperative(matrix), Kind::Sequence(component)))
    }
}

fn matrix_of(ty: Type) -> Result<CooperativeMatrix> {
    if let Type::Cooperative(matrix) = ty { Ok(matrix) } else { Err(mismatch()) }
}

impl Builder<'_, '_> {
    pub(super) fn cooperative(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        let result = self.lowering.ty(inst.ty).ok().and_then(|ty| matrix_of(ty.ty).ok());
        let value = match (op, result) {
            (Op::CooperativeMatrixLengthKHR, _) => matrix_of(self.lowering.ty(inst.word(0)?)?.ty)?.length(self.at),
            (Op::CooperativeMatrixStoreKHR, _) => return self.store_matrix(inst).map(|()| true),
            (Op::CooperativeMatrixLoadKHR, Some(matrix)) => self.load_matrix(inst, matrix)?,
            (Op::CooperativeMatrixMulAddKHR, Some(matrix)) => self.mul_add(inst, matrix)?,
            (Op::CooperativeMatrixPerElementOpNV, Some(matrix)) => self.apply_function(inst, matrix)?,
            (
                Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixPerElementOpNV,
                None,
            ) => return Err(mismatch()),
            (Op::CompositeConstruct | Op::CompositeConstructReplicateEXT, Some(matrix)) => {
                let scalar = self.operand_as(inst, 0, Type::Scalar(matrix.scalar))?;
                match scalar.op {
                    ir::Op::Literal(_) | ir::Op::Constant(_) => {
                        Expr::new(ir::Op::Splat, vec![scalar], Type::Cooperative(matrix))
                    }
                    _ => {
                        let scalar = self.uniform_scalar(scalar);
                        self.elementwise(matrix, &[scalar], &mut |_, mut elements, _| Ok(elements.remove(0)))?
                    }
                }
            }
            (_, Some(matrix)) if is_elementwise(op) => self.apply_elementwise(op, inst, matrix)?,
            _ => return Ok(false),
        };
        self.define(inst, value).map(|()| true)
    }

    fn apply_elementwise(&mut self, op: Op, inst: &Instruction, result: CooperativeMatrix) -> Result<Expr> {
        let is_unary = matches!(op, Op::SNegate | Op::FNegate | Op::Bitcast) || convert::classes(op).is_some();
        let operand = |at| self.operand(inst, at).map(|operand| self.uniform_scalar(operand));
        let operands = (0..2 - usize::from(is_unary)).map(operand).collect::<Result<Vec<_>>>()?;
        for operand in operands.iter().filter(|operand| operand.ty.shape().is_none()) {
            let own = matrix_of(operand.ty)?;
            if own.usage != result.usage {
                return Err(Error::unsupported("a change of a matrix's use (SPV_NV_cooperative_matrix2)"));
            }
            ensure!(CooperativeMatrix { scalar: result.scalar, ..own } == result, "the matrices differ in shape");
        }
        let ty = Type::Scalar(result.scalar);
        self.elementwise(result, &operands, &mut |builder, mut elements, _| {
            let (operation, class) = match op {
                Op::SNegate => (ir::Op::Negate, Class::Integer),
                Op::FNegate => (ir::Op::Negate, Class::Float),
                Op::IAdd => (ir::Op::Binary(Binary::Add), Class::Integer),
                Op::FAdd => (ir::Op::Binary(Binary::Add), Class::Float),
                Op::ISub => (ir::Op::Binary(Binary::Sub), Class::Integer),
                Op::FSub => (ir::Op::Binary(Binary::Sub), Class::Float),
                Op::IMul => (ir::Op::Binary(Binary::Mul), Class::Integer),
                Op::MatrixTimesScalar if ty.is_integer() => (ir::Op::Binary(Binary::Mul), Class::Integer),
                Op::FMul | Op::MatrixTimesScalar => (ir::Op::Binary(Binary::Mul), Class::Float),
                Op::FDiv => (ir::Op::Binary(Binary::Div), Class::Float),
                Op::SDiv => (ir::Op::Builtin(Builtin::Div), Class::Signed),
                Op::UDiv => (ir::Op::Builtin(Builtin::Div), Class::Unsigned),
                _ => return builder.converted(op, inst, elements.remove(0), ty),
            };
            let ty = class.of(ty)?;
            let elements = elements.into_iter().map(|element| builder.coerce(element, ty)).collect::<Result<_>>()?;
            Ok(builder.under_modes(inst, Expr::new(operation, elements, ty)))
        })
    }

    /// Marks a scalar operand for `Check::NonUniformMatrix`. If it does differ, each invocation uses its own.
    fn uniform_scalar(&mut self, operand: Expr) -> Expr {
        if !matches!(operand.ty, Type::Scalar(_)) || matches!(operand.op, ir::Op::Literal(_) | ir::Op::Constant(_)) {
            return operand;
        }
        let marked = self.function.locals.add(Local { must_be_uniform: true, ..Local::temporary(operand.ty) });
        self.push(StmtKind::Assign(self.function.local(marked), operand));
        self.function.local(marked)
    }

    /// SPV_NV_cooperative_matrix2: the function takes an element's row and column, and then the operands.
    fn apply_function(&mut self, inst: &Instruction, result: CooperativeMatrix) -> Result<Expr> {
        let mut operands = vec![self.operand_as(inst, 0, Type::Cooperative(result))?];
        for at in 2..inst.operands.len() {
            let operand = self.operand(inst, at)?;
            ensure!(matrix_of(operand.ty).unwrap_or(result) == result, "the matrices differ in type");
            operands.push(operand);
        }
        self.elementwise(result, &operands, &mut |builder, elements, index| {
            let of_element = vec![Expr::zero(Type::Cooperative(result)), index.clone()];
            let position = GroupOp::call(GroupKind::MatrixPosition, None, of_element, Type::U32, builder.at);
            let place = vec![builder.materialize(position), Expr::u32(result.columns.into())];
            let row_and_column =
                [Builtin::Div, Builtin::Rem].map(|it| Expr::new(ir::Op::Builtin(it), place.clone(), Type::U32));
            builder.call_for_element(inst, row_and_column.into_iter().chain(elements).collect())
        })
    }

    /// A matrix of what `compute` makes of each element of the `operands`, and of its index. An operand that is no
    /// matrix is the same for each.
    fn elementwise(
        &mut self,
        matrix: CooperativeMatrix,
        operands: &[Expr],
        compute: &mut impl FnMut(&mut Self, Vec<Expr>, &Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let result = self.function.temporary(Type::Cooperative(matrix));
        self.push(StmtKind::Assign(result.clone(), Expr::zero(result.ty)));
        let length = self.materialize(matrix.length(self.at));
        self.count_up_to(length, &mut |builder, index| {
            let mut elements = Vec::new();
            for operand in operands.iter().cloned() {
                let is_matrix = matches!(operand.ty, Type::Cooperative(_));
                let element = if is_matrix { builder.element(operand, index.clone())? } else { operand };
                elements.push(builder.materialize(element));
            }
            let value = compute(builder, elements, &index)?;
            let value = builder.coerce(value, Type::Scalar(matrix.scalar))?;
            let (value, place) = (builder.materialize(value), builder.element(result.clone(), index)?);
            builder.push(StmtKind::Assign(place, value));
            Ok(())
        })?;
        Ok(self.materialize(result.gathered(GroupKind::MatrixGather, self.at)))
    }

    /// The same bits as integers that are signed or not.
    fn with_signedness(&mut self, value: Expr, is_signed: bool) -> Result<Expr> {
        let matrix = matrix_of(value.ty)?;
        let scalar = signed_if(matrix.scalar, is_signed);
        if scalar == matrix.scalar {
            return Ok(value);
        }
        self.elementwise(CooperativeMatrix { scalar, ..matrix }, &[value], &mut |_, mut elements, _| {
            Ok(elements.remove(0))
        })
    }

    fn mul_add(&mut self, inst: &Instruction, declared: CooperativeMatrix) -> Result<Expr> {
        let flags = Flags::from_bits_retain(inst.operands.get(3).copied().unwrap_or(0));
        ensure!(Flags::all().contains(flags), "the matrix operands {:#x} are unknown", flags.bits());
        let signed = [
            Flags::MATRIX_A_SIGNED_COMPONENTS_KHR,
            Flags::MATRIX_B_SIGNED_COMPONENTS_KHR,
            Flags::MATRIX_C_SIGNED_COMPONENTS_KHR,
        ];
        let mut operands = Vec::new();
        for (index, flag) in signed.into_iter().enumerate() {
            let operand = self.operand(inst, index)?;
            operands.push(self.with_signedness(operand, flags.contains(flag))?);
        }
        let saturates = flags.contains(Flags::SATURATING_ACCUMULATION_KHR) && declared.scalar.is_integer();
        let is_signed = flags.contains(Flags::MATRIX_RESULT_SIGNED_COMPONENTS_KHR);
        let result = CooperativeMatrix { scalar: signed_if(declared.scalar, is_signed), ..declared };
        let types = [matrix_of(operands[0].ty)?, matrix_of(operands[1].ty)?, matrix_of(operands[2].ty)?];
        ensure!(CooperativeMatrix::can_multiply(types, result), "the matrices don't fit a product");
        if result.scalar.is_integer() && types.iter().any(|matrix| matrix.scalar.is_float()) {
            return Err(Error::unsupported("a product of float matrices with an integer result"));
        }
        let kind = if saturates { GroupKind::MatrixSaturatingMulAdd } else { GroupKind::MatrixMulAdd };
        let product = self.materialize(GroupOp::call(kind, None, operands, Type::Cooperative(result), self.at));
        self.with_signedness(product, matches!(declared.scalar, Scalar::Int(_)))
    }

    fn load_matrix(&mut self, inst: &Instruction, matrix: CooperativeMatrix) -> Result<Expr> {
        let (bytes, lines, stride) = self.matrix_in_memory(inst.word(0)?, &inst.skip(1))?;
        let (component, ty) = (Type::Scalar(matrix.scalar), Type::Cooperative(matrix));
        let loaded = self.access(&bytes, MemoryOp::LoadMatrix(lines), component, vec![stride], ty);
        Ok(self.materialize(loaded).gathered(GroupKind::MatrixComplete, self.at))
    }

    /// The invocations meet before and after it, so that no load sees a part of the store.
    fn store_matrix(&mut self, inst: &Instruction) -> Result<()> {
        let value = self.operand(inst, 1)?;
        let matrix = matrix_of(value.ty)?;
        let (bytes, lines, stride) = self.matrix_in_memory(inst.word(0)?, &inst.skip(2))?;
        if self.refuse_write(&bytes) {
            return Ok(());
        }
        let meet = GroupOp::call(GroupKind::MatrixMeet, None, vec![Expr::zero(value.ty)], Type::Void, self.at);
        let (op, component) = (MemoryOp::StoreMatrix(lines), Type::Scalar(matrix.scalar));
        let store = self.access(&bytes, op, component, vec![stride, value], Type::Void);
        [meet.clone(), store, meet].into_iter().for_each(|step| self.push(StmtKind::Eval(step)));
        Ok(())
    }

    /// Where a matrix starts, how it lies, and its stride. `rest` has the layout, the stride and the memory operand.
    fn matrix_in_memory(&mut self, pointer: u32, rest: &Instruction) -> Result<(Bytes, MatrixLines, Expr)> {
        let layout = self.lowering.constant_integer(rest.word(0)?)?;
        let are_columns = match CooperativeMatrixLayout::from_u32(layout as u32) {
            Some(CooperativeMatrixLayout::RowMajorKHR) => false,
            Some(CooperativeMatrixLayout::ColumnMajorKHR) => true,
            Some(other) => return Err(Error::unsupported(format_args!("the matrix layout {other:?}"))),
            None => return Err(Error::unsupported(format_args!("the matrix layout {layout}"))),
        };
        // The stride of an untyped pointer counts bytes.
        let is_untyped = self.lowering.is_untyped(self.value(pointer)?.ty.id);
        let target =
            if is_untyped { self.view_as_array(pointer, Scalar::Uint(8))? } else { self.pointer(pointer)?.target };
        self.require_alignment(&target, alignment::of_access(rest.rest(2)));
        let Target::Bytes(mut bytes) = target else {
            return Err(Error::unsupported("a cooperative matrix in other than a buffer or workgroup memory"));
        };
        if is_untyped {
            bytes = bytes.element(Expr::u32(0))?;
        }
        let stride_unit = self.types().bytes(bytes.stored_type().ok_or_else(mismatch)?) as u32;
        if !bytes.name.ends_with("[]") || bytes.dims.last().is_none_or(|dim| dim.stride == 0) {
            bytes.name.push_str("[]");
            bytes.dims.push(Dim { length: None, stride: stride_unit });
            bytes.indices.push(Expr::u32(0));
        }
        let stride = self.index(rest.word(1)?)?.convert(Scalar::U32);
        Ok((bytes, MatrixLines { are_columns, stride_unit }, self.materialize(stride)))
    }

    /// Notes that the shader may write `place`, in case that is an element of a matrix.
    pub(super) fn note_write(&mut self, place: &Expr) {
        self.lowering.module.uses_written_singly.extend(place.cooperative_whole().map(|(_, matrix)| matrix.usage));
    }
}

fn is_elementwise(op: Op) -> bool {
    use Op::*;
    matches!(op, SNegate | FNegate | IAdd | FAdd | ISub | FSub | IMul | FMul | FDiv | SDiv | UDiv)
        || matches!(op, MatrixTimesScalar | Bitcast)
        || convert::classes(op).is_some()
}

fn signed_if(scalar: Scalar, is_signed: bool) -> Scalar {
    match scalar {
        Scalar::Int(bits) | Scalar::Uint(bits) if is_signed => Scalar::Int(bits),
        Scalar::Int(bits) => Scalar::Uint(bits),
        _ => scalar,
    }
}
