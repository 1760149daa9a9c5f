//! SPV_KHR_untyped_pointers: each instruction says as what it *views* the memory behind a pointer.

use super::builder::{Builder, Class, Form, mismatch};
use super::bytes::Bytes;
use super::pointer::{Pointer, Target};
use super::types::{Kind, SpvType};
use super::{Lowering, alignment};
use crate::error::{Error, Result};
use crate::ir::{self, Binary, Builtin, Expr, Layout, Scalar, Type};
use crate::read::Instruction;
use rspirv::spirv::Op;
use std::rc::Rc;
use std::sync::Arc;

impl Lowering<'_> {
    /// The type of a variable of either kind as a typed pointer, and the id of its initializer.
    pub(super) fn variable_type(&self, inst: &Instruction) -> Result<(Rc<SpvType>, Option<u32>)> {
        let declared = self.ty(inst.ty)?;
        match (inst.op == Some(Op::UntypedVariableKHR), &declared.kind, inst.rest(1)) {
            (false, _, rest) => Ok((declared.clone(), rest.first().copied())),
            (true, &Kind::UntypedPointer(class), &[data, ref rest @ ..]) => {
                let kind = Kind::Pointer { class, pointee: self.ty(data)?.id };
                Ok((Rc::new(SpvType::new(declared.id, declared.ty, kind)), rest.first().copied()))
            }
            (true, Kind::UntypedPointer(_), []) => Err(Error::unsupported("a heap of SPV_EXT_descriptor_heap")),
            _ => Err(mismatch()),
        }
    }

    pub(super) fn is_untyped(&self, pointer_type: u32) -> bool {
        self.ty(pointer_type).is_ok_and(|ty| matches!(ty.kind, Kind::UntypedPointer(_)))
    }
}

impl Builder<'_, '_> {
    pub(super) fn untyped(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        match op {
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
                let base = self.view(inst.word(1)?, self.lowering.ty(inst.word(0)?)?)?;
                self.untyped_access_chain(inst, base, inst.rest(2))?;
            }
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => {
                let base = self.view(inst.word(1)?, self.lowering.ty(inst.word(0)?)?)?;
                let base = self.offset_by_element(base, &inst.skip(1))?;
                self.untyped_access_chain(inst, base, inst.rest(3))?;
            }
            Op::UntypedArrayLengthKHR => {
                let block = self.view(inst.word(1)?, self.lowering.ty(inst.word(0)?)?)?;
                self.array_length(inst, block, inst.word(2)?)?;
            }
            Op::CopyMemorySized => self.copy_sized(inst)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn untyped_access_chain(&mut self, inst: &Instruction, base: Pointer, indices: &[u32]) -> Result<()> {
        // The first index may pick a descriptor, whose block is then viewed in its turn.
        let (first, others) = indices.split_at(indices.len().min(1));
        let picks_descriptor = self.is_descriptor_array(&base.target);
        let Pointer { mut target, pointee } = self.follow_indices(inst, base, first)?;
        if picks_descriptor {
            target = self.view_target(target, &pointee)?;
        }
        let pointer = self.follow_indices(inst, Pointer { target, pointee }, others)?;
        self.bind(inst, Form::Pointer(pointer.target))
    }

    /// The pointer `id` for an access to a value of the type `accessed`, which only an untyped pointer heeds.
    pub(super) fn pointer_for(&mut self, id: u32, accessed: u32) -> Result<Pointer> {
        if self.lowering.is_untyped(self.value(id)?.ty.id) {
            self.view(id, self.lowering.ty(accessed)?)
        } else {
            self.pointer(id)
        }
    }

    fn view(&mut self, id: u32, pointee: Rc<SpvType>) -> Result<Pointer> {
        let value = self.value(id)?;
        let target = match value.form {
            Form::Pointer(target) => self.view_target(target, &pointee)?,
            Form::Expr(address) => self.at_address(address, value.ty.class().ok_or_else(mismatch)?, &pointee)?,
            Form::Combined(..) => return Err(mismatch()),
        };
        Ok(Pointer { target, pointee })
    }

    fn view_target(&mut self, target: Target, view: &SpvType) -> Result<Target> {
        // A matrix has its layout from the struct that led to it.
        let viewed = |bytes: Bytes| match bytes.led_to == view.id {
            true => Ok(bytes),
            false => view.layout_in_memory().map(|layout| Bytes { layout, led_to: view.id, ..bytes }),
        };
        match target {
            _ if self.is_descriptor_array(&target) && matches!(view.ty, Type::Array(_)) => Ok(target),
            Target::Bytes(bytes) => viewed(bytes).map(Target::Bytes),
            Target::InValue(bytes) => viewed(bytes).map(Target::InValue),
            Target::Place(Expr { ty: Type::Buffer(_), .. }) => self.enter_buffer(target, view),
            Target::Place(place) => match self.bytes_of(&place) {
                Some(bytes) if place.ty != view.ty || !have_same_strides(&bytes.layout, &*view.layout_in_memory()?) => {
                    viewed(bytes).map(Target::InValue)
                }
                _ if place.ty == view.ty => Ok(Target::Place(place)),
                _ => {
                    Err(Error::unsupported("an untyped pointer that views a variable without a layout as another type"))
                }
            },
            Target::Texel(..) => Ok(target),
        }
    }

    fn is_descriptor_array(&self, target: &Target) -> bool {
        let Target::Place(Expr { op: ir::Op::Global(id), ty: Type::Array(_), .. }) = target else { return false };
        self.lowering.module.globals[*id].space.has_descriptor_arrays()
    }

    /// The memory behind the pointer `id`, of either kind, as an array of `unit`s.
    pub(super) fn view_as_array(&mut self, id: u32, unit: Scalar) -> Result<Target> {
        let (element, stride) = (Arc::new(Layout::Plain(unit, 1)), unit.bytes());
        let layout = Some(Arc::new(Layout::Array { element, stride, length: None }));
        Ok(self.view(id, Rc::new(SpvType { layout, ..SpvType::new(u32::MAX, Type::Void, Kind::Plain) }))?.target)
    }

    fn copy_sized(&mut self, inst: &Instruction) -> Result<()> {
        let size = self.operand_in(inst, 2, Class::Unsigned)?;
        let alignments = alignment::of_copy(inst.rest(3));
        let is_in_words = size.as_literal().is_some_and(|size| size % 4 == 0)
            && alignments.into_iter().flatten().all(|alignment| alignment >= 4);
        let unit = Scalar::Uint(if is_in_words { 32 } else { 8 });
        let (Target::Bytes(to), Target::Bytes(from) | Target::InValue(from)) =
            (self.view_as_array(inst.word(0)?, unit)?, self.view_as_array(inst.word(1)?, unit)?)
        else {
            return Err(mismatch());
        };
        self.require_alignment(&Target::Bytes(to.clone()), alignments[0]);
        self.require_alignment(&Target::Bytes(from.clone()), alignments[1]);
        let size = self.coerce(size.convert(Scalar::Uint(64)), Type::U64)?;
        let count = size.binary(Binary::Div, Expr::literal(Scalar::Uint(64), unit.bytes().into()));
        self.count_up_to(saturate_to_u32(count), &mut |builder, index| {
            let value = builder.load_bytes(&from.clone().element(index.clone())?, Type::Scalar(unit))?;
            let value = builder.materialize(value);
            builder.store_bytes(&to.clone().element(index)?, value)
        })
    }
}

/// Whether two layouts of one type agree, but for matrices, whose own type says nothing of theirs.
fn have_same_strides(a: &Layout, b: &Layout) -> bool {
    match (a, b) {
        (Layout::Array { element: a, stride, .. }, Layout::Array { element: b, stride: other, .. }) => {
            stride == other && have_same_strides(a, b)
        }
        _ => !matches!(a, Layout::Struct(_)) || a == b,
    }
}

fn saturate_to_u32(value: Expr) -> Expr {
    let most = Expr::literal(Scalar::Uint(64), u32::MAX.into());
    Expr::builtin(Builtin::Min, vec![value, most], Type::U64).convert(Scalar::U32)
}
