//! Pointers, and the memory instructions (3.3.8).
//!
//! A pointer is followed at translation time for as long as its variable is known. One that is
//! stored, selected, returned or stepped becomes an address, as a physical pointer is.

use super::arithmetic::transpose;
use super::builder::{Builder, Class, Form, mismatch};
use super::bytes::Bytes;
use super::globals::void_variable;
use super::types::{Kind, SpvType};
use super::{alignment, layouts};
use crate::error::{Error, Result, ensure};
use crate::ir::{self, Binary, Builtin, Expr, Global, Id, ImageOp, Layout, MemoryOp, Scalar, Stage, StmtKind, Type};
use crate::read::Instruction;
use rspirv::spirv::{Decoration, Op, StorageClass};
use std::rc::Rc;
use std::sync::Arc;

/// What a pointer points at.
#[derive(Clone, Debug)]
pub enum Target {
    /// A typed variable or a part of one.
    Place(Expr),
    Bytes(Bytes),
    /// Some bytes of a uniform block or of push constants: see [`value_bytes`](super::value_bytes).
    InValue(Bytes),
    /// The lookup that `OpImageTexelPointer` describes, and its operands.
    Texel(ImageOp, Vec<Expr>),
}

pub struct Pointer {
    pub target: Target,
    pub pointee: Rc<SpvType>,
}

impl Builder<'_, '_> {
    pub(super) fn memory(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        match op {
            Op::Variable | Op::UntypedVariableKHR => self.variable(inst)?,
            Op::Load => {
                let pointer = self.pointer_for(inst.word(0)?, inst.ty)?;
                self.require_alignment(&pointer.target, alignment::of_access(inst.rest(1)));
                let value = self.load(pointer)?;
                // A bound handle never changes, so it is used in place. A copy would cost an atomic count.
                let is_bound =
                    matches!(value.root().op, ir::Op::Global(id) if self.lowering.module.globals[id].space.is_bound());
                if is_bound && self.types().has_handle(value.ty) && value.ty == self.result_type(inst)? {
                    self.bind(inst, Form::Expr(value))?;
                } else {
                    self.define(inst, value)?;
                }
            }
            Op::Store => {
                let pointer = self.pointer_for(inst.word(0)?, self.value(inst.word(1)?)?.ty.id)?;
                self.require_alignment(&pointer.target, alignment::of_access(inst.rest(2)));
                let value = self.operand(inst, 1)?;
                self.store(pointer, value)?;
            }
            Op::CopyMemory => self.copy(inst)?,
            Op::AccessChain | Op::InBoundsAccessChain => {
                let base = self.pointer(inst.word(0)?)?;
                self.access_chain(inst, base, inst.rest(1))?;
            }
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                let base = self.pointer(inst.word(0)?)?;
                let base = self.offset_by_element(base, inst)?;
                self.access_chain(inst, base, inst.rest(2))?;
            }
            Op::PtrDiff => {
                let signed = Type::Scalar(Scalar::Int(64));
                let stride = Expr::literal(Scalar::Int(64), self.pointer_stride(inst.word(0)?)?.into());
                let bytes = self.operand_as(inst, 0, signed)?.binary(Binary::Sub, self.operand_as(inst, 1, signed)?);
                let scalar = Class::Integer.of(self.result_type(inst)?)?.scalar().ok_or_else(mismatch)?;
                self.define(inst, bytes.binary(Binary::Div, stride).convert(scalar))?;
            }
            Op::ArrayLength => {
                let block = self.pointer(inst.word(0)?)?;
                self.array_length(inst, block, inst.word(1)?)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// One of the two pointers may be untyped.
    fn copy(&mut self, inst: &Instruction) -> Result<()> {
        let (to, from) = (inst.word(0)?, inst.word(1)?);
        let typed = if self.lowering.is_untyped(self.value(from)?.ty.id) { to } else { from };
        let ty = self.pointer(typed)?.pointee.id;
        let (to, from) = (self.pointer_for(to, ty)?, self.pointer_for(from, ty)?);
        let alignments = alignment::of_copy(inst.rest(2));
        self.require_alignment(&from.target, alignments[1]);
        self.require_alignment(&to.target, alignments[0]);
        let value = self.load(from)?;
        ensure!(!self.types().is_unsized(value.ty), "a runtime array is copied");
        let value = self.materialize(value);
        self.store(to, value)
    }

    pub(super) fn array_length(&mut self, inst: &Instruction, block: Pointer, member: u32) -> Result<()> {
        let Target::Bytes(array) = self.step(block, Expr::u32(member))?.target else { return Err(mismatch()) };
        let Layout::Array { stride, length: None, .. } = *array.layout else { return Err(mismatch()) };
        let length = self.access(&array, MemoryOp::ArrayLength { stride }, Type::Void, vec![], Type::U32);
        let scalar = Class::Integer.of(self.result_type(inst)?)?.scalar().ok_or_else(mismatch)?;
        self.define(inst, length.convert(scalar))
    }

    fn variable(&mut self, inst: &Instruction) -> Result<()> {
        let declared = self.lowering.variable_type(inst);
        let pointee = declared.clone().and_then(|(pointer, _)| self.lowering.pointee(&pointer));
        let is_void = matches!(&pointee, Ok((_, pointee)) if pointee.ty == Type::Void);
        let local = match pointee.and_then(|(_, pointee)| self.local_for(inst, pointee.ty)) {
            Err(error) if is_void || !self.lowering.specializations.deciding(&[inst.ty]).is_empty() => {
                let error = if is_void { void_variable() } else { self.lowering.name_sized_variable(inst, error) };
                self.unusable.insert(inst.id, error);
                return Ok(());
            }
            local => local?,
        };
        self.function.locals[local].is_variable = true;
        let place = self.function.local(local);
        if let (_, Some(initial)) = declared? {
            let initial = self.expr(initial)?;
            self.assign(place.clone(), initial)?;
        }
        self.bind(inst, Form::Pointer(Target::Place(place)))
    }

    /// The target of a pointer to a whole global.
    pub(super) fn global(&self, id: Id<Global>) -> Result<Target> {
        let id = match self.lowering.mesh_payloads.get(&id).filter(|_| self.stages.contains(&Stage::Mesh)) {
            Some(_) if self.stages.contains(&Stage::Task) => {
                return Err(Error::unsupported("a function that uses the payload for both a task and a mesh shader"));
            }
            input => input.copied().unwrap_or(id),
        };
        let global = &self.lowering.module.globals[id];
        Ok(match (global.space.workgroup_offset(), &global.layout) {
            (Some(offset), Some(layout)) => {
                let memory = Expr::new(ir::Op::Workgroup, vec![], Type::Void);
                Target::Bytes(Bytes {
                    offset,
                    variable: Some(id),
                    end: Some(offset + layout.size() as u32),
                    ..Bytes::new(memory, global.label(), layout.clone())
                })
            }
            _ => Target::Place(self.lowering.module.place_of(id)),
        })
    }

    pub(super) fn pointer(&mut self, id: u32) -> Result<Pointer> {
        let value = self.value(id)?;
        let (class, pointee) = self.lowering.pointee(&value.ty)?;
        let target = match value.form {
            Form::Pointer(target) => self.enter_buffer(target, &pointee)?,
            Form::Expr(address) => self.at_address(address, class, &pointee)?,
            Form::Combined(..) => return Err(mismatch()),
        };
        Ok(Pointer { target, pointee })
    }

    pub(super) fn at_address(&self, address: Expr, class: StorageClass, pointee: &SpvType) -> Result<Target> {
        use StorageClass::*;
        let is_bytes =
            matches!(class, PhysicalStorageBuffer | StorageBuffer | Uniform | Workgroup | TaskPayloadWorkgroupEXT);
        let layout = pointee.layout.clone().filter(|_| is_bytes && address.ty == Type::U64);
        let layout =
            layout.ok_or_else(|| Error::unsupported(format_args!("a variable pointer into {class:?} storage")))?;
        let name = match pointee.ty {
            Type::Struct(id) if !self.types().structs[id].source_name.is_empty() => {
                &self.types().structs[id].source_name
            }
            _ => "pointee",
        };
        Ok(Target::Bytes(Bytes::new(Expr::new(ir::Op::Device, vec![address], Type::Void), name.into(), layout)))
    }

    /// Turns the place of a buffer's handle into the start of its bytes.
    pub(super) fn enter_buffer(&self, target: Target, pointee: &SpvType) -> Result<Target> {
        let Target::Place(handle @ Expr { ty: Type::Buffer(_), .. }) = target else { return Ok(target) };
        self.start_of_buffer(handle, pointee.layout.clone().ok_or_else(mismatch)?).map(Target::Bytes)
    }

    fn start_of_buffer(&self, handle: Expr, layout: Arc<Layout>) -> Result<Bytes> {
        let ir::Op::Global(id) = handle.root().op else { return Err(mismatch()) };
        let global = &self.lowering.module.globals[id];
        Ok(Bytes { variable: Some(id), read_only: !global.writable, ..Bytes::new(handle, global.label(), layout) })
    }

    fn access_chain(&mut self, inst: &Instruction, base: Pointer, indices: &[u32]) -> Result<()> {
        let pointer = self.follow_indices(inst, base, indices)?;
        let (_, declared) = self.lowering.pointee(&*self.lowering.ty(inst.ty)?)?;
        ensure!(declared.ty == pointer.pointee.ty, "the indices lead to another type than the result's");
        self.bind(inst, Form::Pointer(pointer.target))
    }

    pub(super) fn follow_indices(
        &mut self,
        inst: &Instruction,
        mut pointer: Pointer,
        indices: &[u32],
    ) -> Result<Pointer> {
        if let (Target::Place(Expr { op: ir::Op::Global(id), .. }), Some(index)) = (&pointer.target, indices.first())
            && self.lowering.module.globals[*id].space.has_descriptor_arrays()
            && ![inst.id, *index].iter().any(|id| self.lowering.non_uniform.contains(id))
        {
            self.lowering.module.uniform_indices.insert(self.at.word);
        }
        for &id in indices {
            let index = match pointer.pointee.kind {
                Kind::Struct { .. } if self.values.contains_key(&id) => {
                    return Err(Error::invalid("the index of a struct's member is not a constant"));
                }
                Kind::Struct { .. } => Expr::u32(self.lowering.constant_integer(id)?.try_into().unwrap_or(u32::MAX)),
                _ => self.index(id)?,
            };
            pointer = self.step(pointer, index)?;
        }
        Ok(pointer)
    }

    fn step(&mut self, pointer: Pointer, index: Expr) -> Result<Pointer> {
        let whole = &pointer.pointee;
        let number = index.as_literal().unwrap_or(0) as u32;
        let pointee = whole.part(number)?.clone();
        let target = match (pointer.target, &whole.kind) {
            (Target::Place(place), Kind::Struct { .. }) => Target::Place(self.member(place, whole, number)?),
            (Target::Place(place), _) => self.enter_buffer(Target::Place(self.element(place, index)?), &pointee)?,
            (Target::Bytes(bytes), _) => Target::Bytes(self.step_in_bytes(bytes, whole, index)?),
            (Target::InValue(bytes), _) => Target::InValue(self.step_in_bytes(bytes, whole, index)?),
            (Target::Texel(..), _) => return Err(mismatch()),
        };
        Ok(Pointer { target, pointee })
    }

    fn step_in_bytes(&self, mut bytes: Bytes, whole: &SpvType, index: Expr) -> Result<Bytes> {
        let number = index.as_literal().unwrap_or(0) as u32;
        bytes.led_to = whole.part(number)?.id;
        let Kind::Struct { members, wrapper } = &whole.kind else { return bytes.element(index) };
        let member = &members[number as usize];
        let decorations = self.lowering.spirv.annotations.of_member(whole.id, number as usize);
        bytes.read_only |= decorations.has(Decoration::NonWritable);
        let name = match whole.ty {
            Type::Struct(_) if wrapper.is_none() => self.types().describe_part(whole.ty, member.field),
            _ => String::new(),
        };
        bytes.field(&name, member.offset, member.layout.clone().ok_or_else(mismatch)?)
    }

    /// The distance between what the pointer points at and the next of its kind.
    fn pointer_stride(&mut self, id: u32) -> Result<u32> {
        let declared = self.lowering.spirv.annotations.of(self.value(id)?.ty.id).get(Decoration::ArrayStride);
        let stride = match declared {
            None => self.pointer(id)?.pointee.layout.as_deref().map(layouts::packed_stride),
            declared => declared,
        };
        stride.filter(|&stride| stride > 0).ok_or_else(mismatch)
    }

    /// The base of an `OpPtrAccessChain`, moved by its element operand.
    pub(super) fn offset_by_element(&mut self, base: Pointer, inst: &Instruction) -> Result<Pointer> {
        let element = self.operand_in(inst, 1, Class::Signed)?;
        if element.as_literal() == Some(0) {
            return Ok(base);
        }
        let (wide, stride) = (Scalar::Uint(64), self.pointer_stride(inst.word(0)?)?);
        let distance =
            self.coerce(element.convert(wide), Type::U64)?.binary(Binary::Mul, Expr::literal(wide, stride.into()));
        let address = self.address(base.target)?.binary(Binary::Add, distance);
        let address = self.materialize(address);
        Ok(Pointer { target: self.at_address(address, StorageClass::PhysicalStorageBuffer, &base.pointee)?, ..base })
    }

    pub(super) fn address(&mut self, target: Target) -> Result<Expr> {
        let bytes = match target {
            Target::Bytes(bytes) => bytes,
            Target::Place(handle @ Expr { ty: Type::Buffer(id), .. }) => {
                self.start_of_buffer(handle, self.types().buffers[id].layout.clone())?
            }
            _ => return Err(Error::unsupported("a variable pointer to other than a buffer or workgroup memory")),
        };
        if bytes.memory.op == ir::Op::Device && bytes.offset == 0 && bytes.dims.is_empty() {
            return Ok(bytes.memory.args[0].clone());
        }
        let read_only = bytes.read_only && bytes.variable.is_some();
        let address = self.access(&bytes, MemoryOp::Address { read_only }, Type::Void, vec![], Type::U64);
        Ok(self.materialize(address))
    }

    /// The value behind the typed pointer `id`.
    pub(super) fn load_through(&mut self, id: u32) -> Result<Expr> {
        let pointer = self.pointer(id)?;
        self.load(pointer)
    }

    /// The value behind a pointer. It must be evaluated before anything else is lowered.
    pub(super) fn load(&mut self, Pointer { target, pointee }: Pointer) -> Result<Expr> {
        match target {
            // A built-in's variable may have another width than the module declares.
            Target::Place(place) => {
                let place = self.with_scheduled_members(place)?;
                match pointee.ty.scalar().filter(|_| place.ty.is_integer() && pointee.ty.is_integer()) {
                    Some(scalar) => Ok(place.convert(scalar)),
                    None => Ok(place),
                }
            }
            Target::Bytes(bytes) | Target::InValue(bytes) => self.load_bytes(&bytes, pointee.ty),
            Target::Texel(..) => Err(Error::invalid("a texel pointer is only for atomics")),
        }
    }

    pub(super) fn store(&mut self, Pointer { target, pointee }: Pointer, value: Expr) -> Result<()> {
        match target {
            Target::Place(place) => self.assign(place, value),
            Target::Bytes(bytes) => {
                let value = self.coerce(value, pointee.ty)?;
                self.store_bytes(&bytes, value)
            }
            Target::InValue(bytes) => self.assign(bytes.memory, value),
            Target::Texel(..) => Err(Error::invalid("a texel pointer is only for atomics")),
        }
    }

    pub(super) fn assign(&mut self, mut place: Expr, value: Expr) -> Result<()> {
        match place.root().op {
            // Slang's wrapper stores a matrix by rows, so this place lies in the transpose of a variable.
            // The assignment goes to a copy of that, which is then transposed back.
            ir::Op::Builtin(Builtin::Transpose) => {
                let rows = place.root().clone();
                let copy = self.materialize(rows.clone());
                place.rewrite(&mut |part| {
                    if *part == rows {
                        *part = copy.clone();
                    }
                });
                self.assign(place, value)?;
                return self.assign(rows.args[0].clone(), transpose(copy)?);
            }
            ir::Op::Local(_) => {}
            ir::Op::Global(id) => {
                let space = self.lowering.module.globals[id].space;
                ensure!(!space.is_bound(), "`{}` is written, but only the host can set it", self.describe(&place));
                debug_assert!(space.is_per_invocation());
            }
            _ => return Err(Error::unsupported("a write to this kind of variable")),
        }
        let value = self.coerce(value, place.ty)?;
        self.note_write(&place);
        self.push(StmtKind::Assign(place, value));
        Ok(())
    }
}
