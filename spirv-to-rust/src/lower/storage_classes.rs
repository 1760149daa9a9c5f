//! Where each global lives, and the type and layout that it has there.

use super::Lowering;
use super::built_ins::scheduled_type;
use super::entry_points::Entry;
use super::layouts;
use super::types::SpvType;
use crate::error::{Error, Result, ensure};
use crate::ir::{Global, Scalar, Space, Stage, Type};
use crate::limits;
use rspirv::spirv::{Decoration, StorageClass};
use std::rc::Rc;

impl Lowering<'_> {
    /// The space of the variable `id`. Offsets in workgroup memory are set later, once all its variables are known.
    pub(super) fn space(
        &self,
        id: u32,
        class: StorageClass,
        pointee: &Rc<SpvType>,
        entries: &[Entry],
    ) -> Result<Space> {
        let is_in = |stage| entries.iter().any(|entry| entry.stage == stage && (entries.len() == 1 || entry.lists(id)));
        let block = pointee.unarrayed();
        let is_storage =
            self.spirv.annotations.of(block.id).has(Decoration::BufferBlock) || self.module.types.is_unsized(block.ty);
        Ok(match class {
            StorageClass::Input | StorageClass::TileImageEXT | StorageClass::HitAttributeKHR => Space::Input,
            StorageClass::IncomingRayPayloadKHR | StorageClass::IncomingCallableDataKHR => Space::Input,
            StorageClass::Output if is_in(Stage::TessellationControl) || is_in(Stage::Mesh) => {
                Space::SharedOutput { offset: 0 }
            }
            StorageClass::Output => Space::Output,
            StorageClass::TaskPayloadWorkgroupEXT if is_in(Stage::Task) => Space::SharedOutput { offset: 0 },
            StorageClass::TaskPayloadWorkgroupEXT => Space::Input,
            StorageClass::Private | StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR => Space::Private,
            StorageClass::Workgroup => Space::Workgroup { offset: 0 },
            StorageClass::StorageBuffer => Space::Handle,
            StorageClass::Uniform | StorageClass::ShaderRecordBufferKHR if is_storage => Space::Handle,
            StorageClass::ShaderRecordBufferKHR => Space::Uniform { arrayed: false },
            StorageClass::Uniform => Space::Uniform { arrayed: block.id != pointee.id },
            StorageClass::PushConstant => Space::PushConstant,
            StorageClass::UniformConstant if pointee.innermost().ty.is_handle() => Space::Handle,
            // OpenGL's loose uniforms, and the like: values that the host sets by name.
            StorageClass::UniformConstant => Space::Uniform { arrayed: false },
            StorageClass::Function => return Err(Error::invalid("a function's variable is outside it")),
            other => return Err(Error::unsupported(format_args!("storage class {other:?}"))),
        })
    }

    /// Refuses a type that a variable in the global's space can't have.
    pub(super) fn set_type_and_layout(
        &mut self,
        global: &mut Global,
        class: StorageClass,
        pointee: &Rc<SpvType>,
    ) -> Result<()> {
        let block = pointee.unarrayed();
        ensure!(
            global.space == Space::Private || !self.module.types.has_cooperative(global.ty),
            "a cooperative matrix is in storage class {class:?}"
        );
        let arrayed = global.space.has_descriptor_arrays();
        if arrayed && block.unarrayed().id != block.id {
            return Err(Error::unsupported("an array of arrays of descriptors"));
        }
        match global.space {
            Space::Handle if class == StorageClass::UniformConstant => return Ok(()),
            Space::Handle => {
                ensure!(self.is_sized_until_its_end(block.ty), "a runtime array is not at the end of its buffer");
                let buffer = self.buffer_type(block.ty, &block.layout_in_memory()?, &global.source_name);
                let descriptors = self.module.types.elements(pointee.ty).filter(|_| block.id != pointee.id);
                global.ty = descriptors.map_or(buffer, |(_, length)| self.module.types.array(buffer, length));
                return limits::VARIABLE_BYTES.check(self.module.types.bytes(global.ty));
            }
            Space::Uniform { .. } if class == StorageClass::UniformConstant => {}
            Space::Uniform { .. } => global.layout = Some(block.layout_in_memory()?),
            Space::PushConstant | Space::Workgroup { .. } | Space::SharedOutput { .. } => {
                global.layout = Some(pointee.layout_in_memory()?)
            }
            _ if global.ray_role.is_some() => {
                let layout = layouts::packed_throughout(global.ty, &self.module.types);
                global.layout = Some(
                    layout.ok_or_else(|| Error::unsupported(format_args!("a handle in storage class {class:?}")))?,
                );
            }
            Space::Input | Space::Output | Space::Private | Space::Shadow => {}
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
}
