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
        if bytes.memory.op != ir::Op::Device || !alignment.is_power_of_two() || is_checked_anyway {
            return;
        }
        // Steps that are multiples of the alignment can't change whether it holds.
        let excess =
            offset_in_buffer(bytes, |step| step % alignment != 0).binary(Binary::And, Expr::u32(alignment - 1));

        let name = bytes.name.replace(['{', '}'], "_");
        let parts: Vec<&str> = name.splitn(bytes.indices.len() + 1, "[]").collect();
        let message =
            format!("`{}` is at byte {{}} of its buffer, which is no multiple of {alignment}", parts.join("[{}]"));
        let values =
            bytes.indices.iter().take(parts.len() - 1).cloned().chain([offset_in_buffer(bytes, |step| step != 0)]);
        self.report_if(
            excess.compare(Binary::Ne, Expr::u32(0)),
            Check::DeviceAddress,
            &name,
            &message,
            values.collect(),
        );
    }
}

/// The low 32 bits of the address, which are the offset since every buffer starts at a multiple of 2³².
/// It adds only the offsets and strides that `counts` accepts.
fn offset_in_buffer(bytes: &Bytes, counts: impl Fn(u32) -> bool) -> Expr {
    let strided = bytes.dims.iter().zip(&bytes.indices).filter(|(dim, _)| counts(dim.stride));
    let steps =
        strided.map(|(dim, index)| index.clone().convert(Scalar::U32).binary(Binary::Mul, Expr::u32(dim.stride)));
    let steps = steps.chain(counts(bytes.offset).then(|| Expr::u32(bytes.offset)));
    steps.fold(bytes.memory.args[0].clone().convert(Scalar::U32), |sum, step| sum.binary(Binary::Add, step))
}
