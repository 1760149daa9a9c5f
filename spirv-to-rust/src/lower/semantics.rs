//! The memory scope and the memory semantics of barriers and atomics (3.2.25 and 3.2.27).

use super::builder::Builder;
use crate::ir::{MemoryScope, Semantics, Stage};
use crate::read::Instruction;
use rspirv::spirv::{MemorySemantics as Bits, Scope};

impl Builder<'_, '_> {
    /// From the operand at `index`, a scope, and the semantics after it. What isn't a constant counts as the widest.
    pub(super) fn semantics(&self, inst: &Instruction, index: usize) -> Semantics {
        let constant = |index| Some(self.lowering.constant_integer(inst.word(index).ok()?).ok()? as u32);
        let bits = constant(index + 1).map_or(Bits::all(), Bits::from_bits_retain);
        let both = Bits::ACQUIRE_RELEASE | Bits::SEQUENTIALLY_CONSISTENT;
        Semantics {
            scope: match constant(index).and_then(Scope::from_u32) {
                Some(Scope::Invocation | Scope::Subgroup) => MemoryScope::Subgroup,
                Some(Scope::Workgroup) => MemoryScope::Workgroup,
                _ => MemoryScope::Device,
            },
            acquires: bits.intersects(Bits::ACQUIRE | both),
            releases: bits.intersects(Bits::RELEASE | both),
            workgroup_memory: bits.intersects(Bits::WORKGROUP_MEMORY | Bits::OUTPUT_MEMORY),
            buffers: bits.contains(Bits::UNIFORM_MEMORY),
            images: bits.contains(Bits::IMAGE_MEMORY),
        }
    }

    /// As [`Self::semantics`]. Older compilers name a barrier's memory, and take the order for granted.
    pub(super) fn barrier_semantics(&self, inst: &Instruction, index: usize) -> Semantics {
        let given = self.semantics(inst, index);
        let is_implied =
            !(given.acquires || given.releases) && (given.workgroup_memory || given.buffers || given.images);
        Semantics { acquires: given.acquires || is_implied, releases: given.releases || is_implied, ..given }
    }

    /// Of `OpControlBarrier`, which in a tessellation control shader also orders the outputs.
    pub(super) fn control_barrier_semantics(&self, inst: &Instruction) -> Semantics {
        let given = self.barrier_semantics(inst, 1);
        if !self.stages.contains(&Stage::TessellationControl) {
            return given;
        }
        let scope = given.scope.max(MemoryScope::Workgroup);
        Semantics { scope, acquires: true, releases: true, workgroup_memory: true, ..given }
    }
}
