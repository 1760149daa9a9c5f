//! Variables outside functions.

use super::builder::{Form, Value};
use super::built_ins::{scheduled_type, usual_input};
use super::entry_points::Entry;
use super::extensions::Extensions;
use super::pointer::Target;
use super::source_names::{self, Wrapper};
use super::types::{Kind, SpvType};
use super::{Definition, Lowering};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::ir::{BuiltIn, Expr, Global, Id, Op, Scalar, Space, Stage, StageOp, Type};
use crate::limits;
use crate::read::Instruction;
use rspirv::spirv::{Decoration, StorageClass};
use std::rc::Rc;

impl Lowering<'_> {
    pub(super) fn declare_global(&mut self, inst: &Instruction, entries: &[Entry]) -> Result<Definition> {
        let pointer = self.ty(inst.ty)?;
        let (class, pointee) = self.pointee(&pointer)?;
        if pointee.ty == Type::Void {
            return Ok(Definition::Unusable(void_variable()));
        }
        let decorations = self.spirv.annotations.of(inst.id);
        let built_in = decorations.get(Decoration::BuiltIn).map(|word| {
            BuiltIn::from_u32(word).ok_or_else(|| Error::unsupported(format_args!("built-in number {word}")))
        });
        let built_in = built_in.transpose()?;
        if built_in == Some(BuiltIn::HelperInvocation) {
            let flag = Expr::new(Op::Stage(StageOp::IsHelper, inst.at), vec![], Type::BOOL);
            return Ok(Definition::Value(Value { ty: pointer, form: Form::Pointer(Target::Place(flag)) }));
        }

        let space = self.space(inst.id, class, &pointee, entries).map_err(|error| Extensions::explain(inst, error))?;
        if !matches!(space, Space::Workgroup { .. }) {
            self.extensions.require(inst, &format!("a variable in storage class {class:?}"))?;
        }
        let lacks =
            |decoration| !decorations.has(decoration) && !self.all_members_have(pointee.unarrayed(), decoration);
        let number = |decoration| decorations.get(decoration);
        let mut global = Global {
            source_name: self.global_name(inst.id, space, &pointee, entries),
            module_name: self.spirv.annotations.name(inst.id).into(),
            binding: number(Decoration::Binding)
                .map(|binding| (number(Decoration::DescriptorSet).unwrap_or(0), binding)),
            location: number(Decoration::Location)
                .map(|location| (location, number(Decoration::Component).unwrap_or(0))),
            built_in,
            readable: lacks(Decoration::NonReadable),
            writable: lacks(Decoration::NonWritable),
            relaxed: decorations.has(Decoration::RelaxedPrecision),
            ..Global::new(space, pointee.ty)
        };
        if let Kind::Image(shape) = pointee.innermost().kind {
            global.image = Some(shape);
        }
        self.settle_type(&mut global, class, &pointee)?;
        global.initial = match inst.operands.get(1) {
            Some(&id) => Some(self.initializer(id, &global)?),
            None => usual_input(&global, &self.module.types),
        };
        let is_also_input = class == StorageClass::TaskPayloadWorkgroupEXT && space.is_output();
        let input = is_also_input.then(|| Global { space: Space::Input, layout: None, ..global.clone() });
        let id = self.module.globals.add(global);
        if let Some(input) = input.filter(|_| entries.iter().any(|entry| entry.stage == Stage::Mesh)) {
            self.mesh_payloads.insert(id, self.module.globals.add(input));
        }
        Ok(Definition::Variable(id, pointer))
    }

    pub(super) fn pointee(&self, pointer: &SpvType) -> Result<(StorageClass, Rc<SpvType>)> {
        match pointer.kind {
            // A struct's member may still hold the forward declaration.
            Kind::Pointer { class, pointee: 0 } => match self.ty(pointer.id)?.kind {
                Kind::Pointer { pointee, .. } => Ok((class, self.ty(pointee)?)),
                _ => Err(Error::invalid("a forward pointer is never defined")),
            },
            Kind::Pointer { class, pointee } => Ok((class, self.ty(pointee)?)),
            _ => Err(Error::invalid(format_args!("type %{} is not a pointer", pointer.id))),
        }
    }

    fn space(&self, id: u32, class: StorageClass, pointee: &Rc<SpvType>, entries: &[Entry]) -> Result<Space> {
        let is_in = |stage| entries.iter().any(|entry| entry.stage == stage && (entries.len() == 1 || entry.lists(id)));
        let block = pointee.unarrayed();
        let is_storage =
            self.spirv.annotations.of(block.id).has(Decoration::BufferBlock) || self.module.types.is_unsized(block.ty);
        Ok(match class {
            StorageClass::Input | StorageClass::TileImageEXT | StorageClass::HitAttributeKHR => Space::Input,
            StorageClass::Output if is_in(Stage::TessellationControl) || is_in(Stage::Mesh) => {
                Space::SharedOutput { offset: 0 }
            }
            StorageClass::Output => Space::Output,
            StorageClass::TaskPayloadWorkgroupEXT if is_in(Stage::Task) => Space::SharedOutput { offset: 0 },
            StorageClass::TaskPayloadWorkgroupEXT => Space::Input,
            StorageClass::Private | StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR => Space::Private,
            StorageClass::Workgroup => Space::Workgroup { offset: 0 },
            StorageClass::StorageBuffer => Space::Handle,
            StorageClass::Uniform if is_storage => Space::Handle,
            StorageClass::Uniform => Space::Uniform { arrayed: block.id != pointee.id },
            StorageClass::PushConstant => Space::PushConstant,
            StorageClass::UniformConstant if pointee.innermost().ty.is_handle() => Space::Handle,
            // OpenGL's loose uniforms, and the like: values that the host sets by name.
            StorageClass::UniformConstant => Space::Uniform { arrayed: false },
            StorageClass::Function => return Err(Error::invalid("a function's variable is outside it")),
            other => return Err(Error::unsupported(format_args!("storage class {other:?}"))),
        })
    }

    /// Sets the type and the layout, and refuses those that the space can't hold.
    fn settle_type(&mut self, global: &mut Global, class: StorageClass, pointee: &Rc<SpvType>) -> Result<()> {
        let layout_of =
            |ty: &SpvType| ty.layout.clone().ok_or_else(|| Error::unsupported("an image or a sampler in memory"));
        let block = pointee.unarrayed();
        let arrayed = matches!(global.space, Space::Handle | Space::Uniform { arrayed: true });
        if arrayed && block.unarrayed().id != block.id {
            return Err(Error::unsupported("an array of arrays of descriptors"));
        }
        match global.space {
            Space::Handle if class == StorageClass::UniformConstant => return Ok(()),
            Space::Handle => {
                ensure!(self.is_sized_until_its_end(block.ty), "a runtime array is not at the end of its buffer");
                let buffer = self.buffer_type(block.ty, &layout_of(block)?, &global.source_name);
                let descriptors = self.module.types.elements(pointee.ty).filter(|_| block.id != pointee.id);
                global.ty = descriptors.map_or(buffer, |(_, length)| self.module.types.array(buffer, length));
                return limits::VARIABLE_BYTES.check(self.module.types.bytes(global.ty));
            }
            Space::Uniform { .. } if class == StorageClass::UniformConstant => {}
            Space::Uniform { .. } => global.layout = Some(layout_of(block)?),
            Space::PushConstant | Space::Workgroup { .. } | Space::SharedOutput { .. } => {
                global.layout = Some(layout_of(pointee)?)
            }
            Space::Input | Space::Output | Space::Private => {}
        }
        if !arrayed && self.module.types.is_unsized(global.ty) {
            return Err(Error::unsupported(format_args!("a runtime array in storage class {class:?}")));
        }
        if let Some(fixed) = global.built_in.filter(|_| global.space == Space::Input).and_then(scheduled_type) {
            let fits = global.ty.with_scalar(Scalar::Bool) == fixed.with_scalar(Scalar::Bool);
            ensure!(fits && global.ty.is_float() == fixed.is_float(), "a built-in has the wrong type");
            global.ty = fixed;
        }
        limits::VARIABLE_BYTES.check(self.module.types.bytes(global.ty))
    }

    fn is_sized_until_its_end(&self, ty: Type) -> bool {
        let types = &self.module.types;
        match ty {
            Type::Struct(id) => types.structs[id].fields.split_last().is_none_or(|(last, others)| {
                others.iter().all(|field| !types.is_unsized(field.ty)) && self.is_sized_until_its_end(last.ty)
            }),
            Type::Array(id) => !types.is_unsized(types.arrays[id].element),
            _ => true,
        }
    }

    fn all_members_have(&self, ty: &SpvType, decoration: Decoration) -> bool {
        let Kind::Struct { members, .. } = &ty.kind else { return false };
        !members.is_empty()
            && (0..members.len()).all(|index| self.spirv.annotations.of_member(ty.id, index).has(decoration))
    }

    fn global_name(&self, id: u32, space: Space, pointee: &Rc<SpvType>, entries: &[Entry]) -> String {
        let (annotations, block) = (&self.spirv.annotations, pointee.unarrayed());
        let name = match annotations.name(id) {
            _ if block.wrapper() == Some(Wrapper::Named) && !annotations.member_name(block.id, 0).is_empty() => {
                annotations.member_name(block.id, 0)
            }
            "" if matches!(block.kind, Kind::Struct { .. }) && space != Space::Private => {
                source_names::of_block(annotations.name(block.id), block.wrapper().is_some(), self.spirv.generator)
            }
            name => name,
        };
        if space == Space::Input || space.is_output() {
            source_names::of_stage_variable(name, entries.iter().map(|entry| entry.name.as_str()))
        } else {
            source_names::of_resource(name)
        }
    }

    fn initializer(&mut self, id: u32, global: &Global) -> Result<Expr> {
        let Definition::Value(Value { form: Form::Expr(value), .. }) = self.definition(id)? else {
            return Err(Error::unsupported("a global that starts as a pointer to another"));
        };
        ensure!(value.ty == global.ty, "the initializer has another type than the variable");
        let is_zero = matches!(value.op, Op::Zero | Op::Literal(0));
        if matches!(global.space, Space::Workgroup { .. }) && !is_zero {
            return Err(Error::unsupported("workgroup memory that starts as other than zero"));
        }
        Ok(value.clone())
    }

    /// Gives an offset to each variable in workgroup memory. Blocks alias one another
    /// (SPV_KHR_workgroup_memory_explicit_layout).
    pub(super) fn place_workgroup_memory(&mut self) -> Result<()> {
        let (mut blocks_end, mut others, mut total) = (0, Vec::new(), 0);
        for inst in &self.spirv.declarations {
            let Some(Definition::Variable(id, pointer)) = self.definitions.get(&inst.id) else { continue };
            let global = &self.module.globals[*id];
            let Some(size) = global.space.workgroup_offset().and(global.layout.as_ref()).map(|layout| layout.size())
            else {
                continue;
            };
            // What doesn't fit because of specialization constants costs only the functions that use it.
            total += size.next_multiple_of(8);
            if let Err(error) = limits::WORKGROUP_BYTES.check(total)
                && let error = self.blame_constants(&[inst.id], error)
                && error.kind() == ErrorKind::Unsupported
            {
                total -= size.next_multiple_of(8);
                self.module.globals[*id].layout = None;
                self.definitions.insert(inst.id, Definition::Unusable(self.name_sized_variable(inst, error)));
                continue;
            }
            let is_block = self.spirv.annotations.of(self.pointee(pointer)?.1.id).has(Decoration::Block);
            if is_block && !global.space.is_output() {
                blocks_end = size.max(blocks_end);
            } else {
                others.push((*id, size));
            }
        }
        let mut end = blocks_end;
        for (id, size) in others {
            let start = end.next_multiple_of(8);
            end = start + size;
            limits::WORKGROUP_BYTES.check(end)?;
            if let Space::Workgroup { offset } | Space::SharedOutput { offset } = &mut self.module.globals[id].space {
                *offset = start as u32;
            }
        }
        limits::WORKGROUP_BYTES.check(end)
    }

    /// An input that an instruction reads without the module declaring it, as a place.
    pub(super) fn implied_input(&mut self, name: &str, built_in: Option<BuiltIn>, ty: Type) -> Expr {
        let is_it = |global: &Global| {
            let is_implied = global.module_name.is_empty() && global.source_name == name;
            global.space == Space::Input
                && global.ty == ty
                && global.built_in == built_in
                && (built_in.is_some() || is_implied)
        };
        let known: Option<Id<Global>> = self.module.globals.iter().find(|(_, global)| is_it(global)).map(|(id, _)| id);
        let id = known.unwrap_or_else(|| {
            let mut global = Global { source_name: name.into(), built_in, ..Global::new(Space::Input, ty) };
            global.initial = usual_input(&global, &self.module.types);
            self.module.globals.add(global)
        });
        Expr::new(Op::Global(id), vec![], ty)
    }
}

/// SPIR-V lets a module declare a variable of type void, as long as nothing uses it.
pub fn void_variable() -> Error {
    Error::invalid("a variable of type void is used")
}
