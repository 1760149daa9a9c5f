//! The `Aligned` memory operand, which a device address must live up to
//! (VUID-RuntimeSpirv-PhysicalStorageBuffer64-06315).
//!
//! It is about the pointer, so it is checked once, before a composite is split into its parts. The
//! runtime checks that each scalar is aligned to its own size.

use super::builder::Builder;
use super::bytes::Bytes;
use super::pointer::Target;
use crate::error::Result;
use crate::ir::{self, Binary, Check, Expr, Layout, Scalar, StmtKind, Type};
use crate::read::Instruction;
use rspirv::spirv::{MemoryAccess, Op};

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

impl Builder<'_, '_> {
    pub(super) fn check_alignment(&mut self, op: Op, inst: &Instruction) -> Result<()> {
        match op {
            Op::Load => self.require_alignment(inst.word(0)?, memory_operand(inst.rest(1)).0),
            Op::Store => self.require_alignment(inst.word(0)?, memory_operand(inst.rest(2)).0),
            // A second memory operand is the source's, and a single one is for both pointers.
            Op::CopyMemory => {
                let (target, rest) = memory_operand(inst.rest(2));
                self.require_alignment(inst.word(1)?, if rest.is_empty() { target } else { memory_operand(rest).0 })?;
                self.require_alignment(inst.word(0)?, target)
            }
            _ => Ok(()),
        }
    }

    fn require_alignment(&mut self, pointer: u32, alignment: Option<u32>) -> Result<()> {
        let Some(alignment) = alignment.filter(|alignment| alignment.is_power_of_two()) else { return Ok(()) };
        let Target::Bytes(bytes) = self.pointer(pointer)?.target else { return Ok(()) };
        let is_checked_anyway = matches!(*bytes.layout, Layout::Plain(scalar, _) if scalar.bytes() >= alignment);
        if bytes.memory.op != ir::Op::Device || is_checked_anyway {
            return Ok(());
        }
        // Steps that are multiples of the alignment can't change whether it holds.
        let excess =
            offset_in_buffer(&bytes, |step| step % alignment != 0).binary(Binary::And, Expr::u32(alignment - 1));

        let name = bytes.name.replace(['{', '}'], "_");
        let parts: Vec<&str> = name.splitn(bytes.indices.len() + 1, "[]").collect();
        let message =
            format!("`{}` is at byte {{}} of its buffer, which is no multiple of {alignment}", parts.join("[{}]"));
        let values =
            bytes.indices.iter().take(parts.len() - 1).cloned().chain([offset_in_buffer(&bytes, |step| step != 0)]);
        let variable = name.split('[').next().unwrap_or_default().into();
        let report = ir::Op::Report { check: Check::DeviceAddress, variable, message: message.into(), at: self.at };
        let report = StmtKind::Eval(Expr::new(report, values.collect(), Type::Void)).at(self.at);
        self.push(StmtKind::when(excess.compare(Binary::Ne, Expr::u32(0)), vec![report]));
        Ok(())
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
