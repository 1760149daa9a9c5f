//! Lays out the variables that a workgroup shares, in one range of bytes.

use super::{Definition, Lowering};
use crate::error::{ErrorKind, Result};
use crate::ir::Space;
use crate::limits;
use rspirv::spirv::{Capability, Decoration, Op};

impl Lowering<'_> {
    /// Gives an offset to each variable in workgroup memory. Blocks alias one another
    /// (SPV_KHR_workgroup_memory_explicit_layout). With untyped pointers, only those do that say so.
    pub(super) fn place_workgroup_memory(&mut self) -> Result<()> {
        let (mut blocks_end, mut others, mut total) = (0, Vec::new(), 0);
        for inst in &self.spirv.declarations {
            let Some(Definition::Variable(id, pointer)) = self.definitions.get(&inst.id) else { continue };
            let global = &self.module.globals[*id];
            let Some(size) = global.space.workgroup_offset().and(global.layout.as_ref()).map(|layout| layout.size())
            else {
                continue;
            };
            // If specialization constants make a variable too large, only the functions that use it are left out.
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
            let is_apart = self.spirv.capabilities.contains(&(Capability::UntypedPointersKHR as u32))
                && !self.spirv.annotations.of(inst.id).has(Decoration::Aliased);
            if is_block && !is_apart && !global.space.is_output() {
                blocks_end = size.max(blocks_end);
            } else {
                others.push((*id, size));
            }
        }
        // The runtime checks a cooperative matrix's alignment by its offset in all of the memory.
        let has_matrices = self.spirv.declarations.iter().any(|inst| inst.op == Some(Op::TypeCooperativeMatrixKHR));
        let mut end = blocks_end;
        for (id, size) in others {
            let start = end.next_multiple_of(if has_matrices { 16 } else { 8 });
            end = start + size;
            limits::WORKGROUP_BYTES.check(end)?;
            if let Space::Workgroup { offset } | Space::SharedOutput { offset } = &mut self.module.globals[id].space {
                *offset = start as u32;
            }
        }
        limits::WORKGROUP_BYTES.check(end)
    }
}
