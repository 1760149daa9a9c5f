//! Which indices of descriptors a module says may differ between invocations.

use crate::read::Spirv;
use rspirv::spirv::{Decoration, Op};
use std::collections::HashSet;

/// The ids that are decorated with `NonUniform`, and the pointers and handles that those are made from.
/// Vulkan asks for it on the last of them, but compilers and drivers take it anywhere on the way.
pub fn ids(spirv: &Spirv) -> HashSet<u32> {
    let mut found = HashSet::new();
    let blocks = spirv.functions.iter().flat_map(|function| &function.blocks);
    for inst in blocks.flat_map(|block| &block.instructions).rev().filter(|inst| inst.id != 0) {
        if found.contains(&inst.id) || spirv.annotations.of(inst.id).has(Decoration::NonUniform) {
            let count = match inst.op {
                Some(Op::SampledImage | Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR) => 2,
                Some(
                    Op::AccessChain
                    | Op::InBoundsAccessChain
                    | Op::Load
                    | Op::CopyObject
                    | Op::Image
                    | Op::ImageTexelPointer,
                ) => 1,
                _ => 0,
            };
            found.extend(inst.operands.iter().take(count).chain([&inst.id]));
        }
    }
    found
}
