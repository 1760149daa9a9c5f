//! Composite instructions (3.3.12), and steps into values.

use super::arithmetic::transpose;
use super::builder::{Builder, Class, Form, mismatch};
use super::extended::saturate_to_i32;
use super::types::SpvType;
use super::wrappers::Wrapper;
use crate::error::{Error, Result, ensure};
use crate::ir::{self, Expr, Scalar, StmtKind, Type};
use crate::read::Instruction;
use rspirv::spirv::Op;

impl Builder<'_, '_> {
    pub(super) fn composite(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        match op {
            Op::Undef => {
                let ty = self.result_type(inst)?;
                self.local_for(inst, ty)?;
                self.bind(inst, Form::Expr(Expr::zero(ty)))?;
            }
            Op::CopyObject | Op::ExpectKHR => {
                let value = self.value(inst.word(0)?)?;
                match value.form {
                    Form::Expr(expr) => self.define_inline(inst, expr)?,
                    form => self.bind(inst, form)?,
                }
            }
            Op::CopyLogical => {
                let value = self.operand(inst, 0)?;
                self.define_inline(inst, value)?;
            }
            Op::CompositeConstruct | Op::CompositeConstructReplicateEXT => {
                let ty = self.lowering.ty(inst.ty)?;
                let mut parts = inst.operands.iter().map(|&id| self.expr(id)).collect::<Result<Vec<_>>>()?;
                if op == Op::CompositeConstructReplicateEXT {
                    let count = self.types().part_count(ty.ty).ok_or_else(mismatch)?;
                    self.lowering.count_work(count.into())?;
                    parts = vec![self.operand(inst, 0)?; count as usize];
                }
                let value = self.construct(&ty, parts)?;
                self.define(inst, value)?;
            }
            Op::CompositeExtract => {
                let whole = self.operand(inst, 0)?;
                let part = self.follow(whole, inst.word(0)?, inst.rest(1))?;
                if part.cooperative_whole().is_some() {
                    self.define(inst, part)?
                } else {
                    self.define_inline(inst, part)?
                }
            }
            Op::CompositeInsert => self.insert(inst)?,
            Op::VectorShuffle => self.shuffle(inst)?,
            Op::VectorExtractDynamic => {
                let (vector, index) = (self.operand(inst, 0)?, self.index(inst.word(1)?)?);
                let component = self.element(vector, index)?;
                self.define(inst, component)?;
            }
            Op::VectorInsertDynamic => {
                let (copy, index) = (self.define_copy(inst, 0)?, self.index(inst.word(2)?)?);
                let place = self.element(copy, index)?;
                let value = self.operand_as(inst, 1, place.ty)?;
                self.push(StmtKind::Assign(place, value));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A value of a SPIR-V composite type from its constituents.
    pub(super) fn construct(&mut self, ty: &SpvType, mut parts: Vec<Expr>) -> Result<Expr> {
        if ty.members().iter().any(|member| member.column.is_some()) {
            parts = self.join_columns(ty, parts)?;
        }
        if let (Some(wrapper), 1) = (ty.wrapper(), parts.len()) {
            let (true, Type::Matrix { scalar, columns, rows }) = (wrapper == Wrapper::Rows, ty.ty) else {
                return self.coerce(parts.remove(0), ty.ty);
            };
            return transpose(self.coerce(parts.remove(0), Type::Matrix { scalar, columns: rows, rows: columns })?);
        }
        if let Type::Vector(scalar, count) = ty.ty {
            if let [first, last] = &parts[..]
                && first.ty == Type::Vector(scalar, count - 1)
                && last.ty == Type::Scalar(scalar)
            {
                return Ok(Expr::new(ir::Op::Extend, parts, ty.ty));
            }
            parts = parts.iter().flat_map(Expr::split).collect();
        }
        ensure!(self.types().part_count(ty.ty) == Some(parts.len() as u32), "the constituents don't fill the type");
        self.lowering.count_work(parts.len() as u64)?;
        let mut coerced = Vec::with_capacity(parts.len());
        for (index, part) in parts.into_iter().enumerate() {
            coerced.push(self.coerce(part, self.types().part(ty.ty, index as u32).ok_or_else(mismatch)?)?);
        }
        Ok(vector_or_composite(coerced, ty.ty))
    }

    /// From a value for each member of a struct to one for each of its fields.
    fn join_columns(&mut self, ty: &SpvType, parts: Vec<Expr>) -> Result<Vec<Expr>> {
        ensure!(ty.members().len() == parts.len(), "the constituents don't fill the type");
        let (mut parts, mut fields) = (parts.into_iter(), Vec::new());
        for members in ty.members().chunk_by(|a, b| a.field == b.field) {
            let columns = members.iter().zip(parts.by_ref()).map(|(member, part)| self.coerce(part, member.ty.ty));
            let mut columns = columns.collect::<Result<Vec<_>>>()?;
            fields.push(match (members[0].column, members[0].ty.ty) {
                (Some(_), Type::Vector(scalar, rows)) => {
                    Expr::join(columns, Type::Matrix { scalar, columns: members.len() as u8, rows })
                }
                _ => columns.remove(0),
            });
        }
        Ok(fields)
    }

    /// The part of `whole`, the value of `id`, that literal indices lead to.
    fn follow(&mut self, mut whole: Expr, id: u32, indices: &[u32]) -> Result<Expr> {
        let mut ty = self.value(id)?.ty;
        for &index in indices {
            whole = self.member(whole, &ty, index)?;
            ty = ty.part(index)?.clone();
        }
        Ok(whole)
    }

    /// The member at `index` of a value of the SPIR-V type `ty`.
    pub(super) fn member(&self, whole: Expr, ty: &SpvType, index: u32) -> Result<Expr> {
        let part = |whole: Expr, at| {
            whole.part(at, self.types()).ok_or_else(|| Error::invalid(format_args!("index {index} is out of range")))
        };
        if let Type::Cooperative(_) = ty.ty {
            return self.element(whole, Expr::u32(index));
        }
        let member = ty.members().get(index as usize);
        let field = match ty.wrapper() {
            Some(Wrapper::Rows) => transpose(whole)?,
            Some(_) => whole,
            None => part(whole, member.map_or(index, |member| member.field))?,
        };
        member.and_then(|member| member.column).into_iter().try_fold(field, part)
    }

    /// The part at an index that `build_parts` gave.
    pub(super) fn part_at(&self, whole: Expr, index: Expr) -> Result<Expr> {
        match index.as_literal() {
            Some(index) => whole.part(index as u32, self.types()).ok_or_else(mismatch),
            // Indexing would build the whole array again for each of its elements.
            None if whole.op == ir::Op::Zero => self.types().part(whole.ty, 0).map(Expr::zero).ok_or_else(mismatch),
            None => self.element(whole, index),
        }
    }

    /// An element of a vector, a matrix or an array, checked unless it is known to be in range.
    pub(super) fn element(&self, whole: Expr, index: Expr) -> Result<Expr> {
        let (ty, length) = self.types().elements(whole.ty).ok_or_else(mismatch)?;
        match index.as_literal().filter(|&index| Some(index) < length.map(u64::from)) {
            Some(index) => whole.part(index as u32, self.types()).ok_or_else(mismatch),
            None => {
                Ok(Expr::new(ir::Op::Index { name: self.describe(&whole).into(), at: self.at }, vec![whole, index], ty))
            }
        }
    }

    /// An index of any integer type as an `i32` or a `u32`. One that doesn't fit stays out of range.
    pub(super) fn index(&mut self, id: u32) -> Result<Expr> {
        let index = self.expr(id)?;
        Ok(match index.ty {
            Type::I32 | Type::U32 => index,
            Type::Scalar(Scalar::Uint(..32)) => index.convert(Scalar::U32),
            Type::Scalar(_) if index.as_literal().is_some_and(|index| index < 0x80) => index.convert(Scalar::I32),
            ty @ Type::Scalar(_) => saturate_to_i32(index.bitcast(Class::Signed.of(ty)?)),
            _ => return Err(mismatch()),
        })
    }

    pub(super) fn describe(&self, place: &Expr) -> String {
        self.function.describe(place, &self.lowering.module)
    }

    /// Defines the result as a copy of an operand, and gives its place.
    fn define_copy(&mut self, inst: &Instruction, operand: usize) -> Result<Expr> {
        let original = self.operand(inst, operand)?;
        self.define(inst, original)?;
        self.expr(inst.id)
    }

    fn insert(&mut self, inst: &Instruction) -> Result<()> {
        let ty = self.result_type(inst)?;
        if let (Type::Vector(scalar, count), &[index]) = (ty, inst.rest(2))
            && self.lowering.ty(inst.ty)?.wrapper().is_none()
        {
            ensure!(index < count.into(), "index {index} is out of range");
            let mut components = self.operand_as(inst, 1, ty)?.split();
            components[index as usize] = self.operand_as(inst, 0, Type::Scalar(scalar))?;
            return self.define_inline(inst, Expr::join(components, ty));
        }
        let value = self.operand(inst, 0)?;
        let copy = self.define_copy(inst, 1)?;
        let place = self.follow(copy, inst.id, inst.rest(2))?;
        self.assign(place, value)
    }

    fn shuffle(&mut self, inst: &Instruction) -> Result<()> {
        let ty @ Type::Vector(scalar, count) = self.result_type(inst)? else { return Err(mismatch()) };
        let vectors = [self.operand(inst, 0)?, self.operand(inst, 1)?];
        ensure!(vectors.iter().all(|vector| vector.ty.shape().is_some()), "an operand is no vector");
        let components: Vec<Expr> = vectors.iter().flat_map(Expr::split).collect();
        ensure!(inst.rest(2).len() == usize::from(count), "the components don't fill the type");
        let mut picked = Vec::new();
        for &index in inst.rest(2) {
            let component = match components.get(index as usize) {
                Some(component) => component.clone(),
                None if index == u32::MAX => Expr::literal(scalar, 0),
                None => return Err(Error::invalid(format_args!("component {index} is out of range"))),
            };
            picked.push(self.coerce(component, Type::Scalar(scalar))?);
        }
        self.define_inline(inst, vector_or_composite(picked, ty))
    }
}

/// The composite of these parts, as a splat or a swizzle where it is one.
fn vector_or_composite(mut parts: Vec<Expr>, ty: Type) -> Expr {
    let Type::Vector(scalar, count) = ty else { return Expr::new(ir::Op::Construct, parts, ty) };
    if parts.iter().all(|part| *part == parts[0]) {
        return parts.swap_remove(0).splat(count);
    }
    let source = parts[0].args.first().filter(|source| matches!(source.ty, Type::Vector(..)));
    let of_source = |part: &Expr| match part.op {
        ir::Op::Part(index) if part.args.first() == source => Some(index as u8),
        _ => None,
    };
    let components: Vec<u8> = parts.iter().map_while(of_source).collect();
    match source.cloned() {
        Some(source) if components.len() == parts.len() => source.swizzle(&components),
        Some(source) if components.len() + 1 == parts.len() && components.len() > 1 => {
            let last = parts.pop().unwrap_or_else(|| Expr::literal(scalar, 0));
            Expr::new(ir::Op::Extend, vec![source.swizzle(&components), last], ty)
        }
        _ => Expr::new(ir::Op::Construct, parts, ty),
    }
}
