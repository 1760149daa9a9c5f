//! The `Aligned` memory operand, which a device address must live up to
//! (VUID-RuntimeSpirv-PhysicalStorageBuffer64-06315).
//!
//! It is about the pointer, so it is checked once, before a composite is split into its parts. The
//! runtime checks that each scalar is aligned to its own size.

use super::builder::Builder;
use super::bytes::Bytes;
use super::pointer::Target;
use crate::ir::{self, Binary, Check, Expr, Layout, Scalar};
use rspirv::spirv::MemoryAccess;

/// The flags of a memory operand that each add a word to it. The words come in the order of the flags.
const WITH_WORD: MemoryAccess = MemoryAccess::ALIGNED
    .union(MemoryAccess::MAKE_POINTER_AVAILABLE)
    .union(MemoryAccess::MAKE_POINTER_VISIBLE)
    .union(MemoryAccess::ALIAS_SCOPE_INTEL_MASK)
    .union(MemoryAccess::NO_ALIAS_INTEL_MASK);

/// The alignment in the memory operand that `words` start with, and the words after that operand.
fn memory_operand(words: &[u32]) -> (Option<u32>, &[u32]) {
    let Some((&mask, rest)) = words.split_first() else { return (None, words) };
    let alignment = rest.first().copied().filter(|_| mask & MemoryAccess::ALIGNED.bits() != 0);
    (alignment, rest.get((mask & WITH_WORD.bits()).count_ones() as usize..).unwrap_or_default())
}

/// The alignment in the memory operand that `words` may start with.
pub fn of_access(words: &[u32]) -> Option<u32> {
    memory_operand(words).0
}

/// Those of a copy's target and source. A single memory operand is for both.
pub fn of_copy(words: &[u32]) -> [Option<u32>; 2] {
    let (target, rest) = memory_operand(words);
    [target, if rest.is_empty() { target } else { of_access(rest) }]
}

impl Builder<'_, '_> {
    pub(super) fn require_alignment(&mut self, target: &Target, alignment: Option<u32>) {
        let (Target::Bytes(bytes), Some(alignment)) = (target, alignment) else { return };
        let is_checked_anyway = matches!(*bytes.layout, Layout::Plain(scalar, _) if scalar.bytes() >= alignment);
        if bytes.memory.op == ir::Op::Device && alignment.is_power_of_two() && !is_checked_anyway {
            self.check_alignment(bytes, alignment, "");
        }
    }

    /// Faults unless `bytes` start at a multiple of `alignment` in their buffer or variable. The message ends
    /// with `reason`.
    pub(super) fn check_alignment(&mut self, bytes: &Bytes, alignment: u32, reason: &str) {
        let variable = bytes.variable.and_then(|id| self.lowering.module.globals[id].space.workgroup_offset());
        let bytes = &Bytes { offset: bytes.offset - variable.unwrap_or(0), ..bytes.clone() };
        // Steps that are multiples of the alignment can't change whether it holds.
        let Some(excess) = offset_in_buffer(bytes, |step| step % alignment != 0) else { return };
        let is_misaligned = excess.binary(Binary::Rem, Expr::u32(alignment)).compare(Binary::Ne, Expr::u32(0));

        let name = bytes.name.replace(['{', '}'], "_");
        let parts: Vec<&str> = name.splitn(bytes.indices.len() + 1, "[]").collect();
        let (place, memory) = (parts.join("[{}]"), if variable.is_some() { "variable" } else { "buffer" });
        let message = format!("`{place}` is at byte {{}} of its {memory}, which is no multiple of {alignment}{reason}");
        let values = bytes.indices.iter().take(parts.len() - 1).cloned().chain(offset_in_buffer(bytes, |step| step != 0));
        self.report_if(is_misaligned, Check::DeviceAddress, &name, &message, values.collect());
    }
}

/// The sum of the offsets and strides that `counts` accepts, if there are any. It starts with the low 32 bits of an
/// address, which are an offset since every buffer starts at a multiple of 2³².
fn offset_in_buffer(bytes: &Bytes, counts: impl Fn(u32) -> bool) -> Option<Expr> {
    let strided = bytes.dims.iter().zip(&bytes.indices).filter(|(dim, _)| counts(dim.stride));
    let steps =
        strided.map(|(dim, index)| index.clone().convert(Scalar::U32).binary(Binary::Mul, Expr::u32(dim.stride)));
    let steps = steps.chain(counts(bytes.offset).then(|| Expr::u32(bytes.offset)));
    let address = (bytes.memory.op == ir::Op::Device).then(|| bytes.memory.args[0].clone().convert(Scalar::U32));
    address.into_iter().chain(steps).reduce(|sum, step| sum.binary(Binary::Add, step))
}
