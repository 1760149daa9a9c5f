//! What a module asks of a device's floats (SPV_KHR_float_controls and its successor).

use super::Lowering;
use crate::ir::{Scalar, Type};
use crate::read::Instruction;
use rspirv::spirv::{Decoration, ExecutionMode, FPFastMathMode, Op};

/// Some of IEEE 754's formats, as the sum of their widths. No mode affects a small float.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Widths(u8);

impl Widths {
    /// Whether the type is made of such floats.
    pub fn has(self, ty: Type) -> bool {
        matches!(ty.scalar(), Some(Scalar::Float(kind)) if !kind.is_small() && self.0 & kind.bits() != 0)
    }

    fn add(&mut self, width: u32) {
        if let 16 | 32 | 64 = width {
            self.0 |= width as u8;
        }
    }
}

/// The execution modes that change results. They hold in all that an entry point calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FloatModes {
    pub flush_to_zero: Widths,
    pub toward_zero: Widths,
    pub signed_zeros: Widths,
}

/// Whether a fast-math mode forbids ignoring the sign of a zero.
pub fn keeps_signed_zeros(mode: u32) -> bool {
    !FPFastMathMode::from_bits_retain(mode).intersects(FPFastMathMode::NSZ | FPFastMathMode::FAST)
}

impl Lowering<'_> {
    fn modes(&self, mode: ExecutionMode) -> impl Iterator<Item = &Instruction<'_>> {
        self.spirv.execution_modes.iter().filter(move |inst| inst.operands.get(1) == Some(&(mode as u32)))
    }

    /// The modes of the entry point whose function is `entry`.
    pub(super) fn float_modes(&self, entry: u32) -> FloatModes {
        let mut modes = FloatModes::default();
        for inst in &self.spirv.execution_modes {
            let &[function, mode, operand, ref rest @ ..] = inst.operands else { continue };
            match (ExecutionMode::from_u32(mode).filter(|_| function == entry), rest) {
                (Some(ExecutionMode::DenormFlushToZero), _) => modes.flush_to_zero.add(operand),
                (Some(ExecutionMode::RoundingModeRTZ), _) => modes.toward_zero.add(operand),
                (Some(ExecutionMode::SignedZeroInfNanPreserve), _) => modes.signed_zeros.add(operand),
                (Some(ExecutionMode::FPFastMathDefault), &[flags]) => {
                    if let (Ok(ty), Ok(flags)) = (self.ty(operand), self.constant_integer(flags))
                        && keeps_signed_zeros(flags as u32)
                        && !ty.ty.is_small_float()
                    {
                        modes.signed_zeros.add(ty.ty.scalar().map_or(0, |scalar| scalar.bits().into()));
                    }
                }
                _ => {}
            }
        }
        modes
    }

    /// The modes of what belongs to no one entry point, if they all have the same.
    pub(super) fn common_float_modes(&self) -> Option<FloatModes> {
        let mut each = self.spirv.entry_points.iter().map(|inst| self.float_modes(inst.word(1).unwrap_or(0)));
        let first = each.next().unwrap_or_default();
        each.all(|modes| modes == first).then_some(first)
    }

    /// Whether the instruction may not be fused with another. An entry point's default is taken to forbid it.
    pub(super) fn is_precise(&self, inst: &Instruction) -> bool {
        let decorations = self.spirv.annotations.of(inst.id);
        let may_contract = match decorations.get(Decoration::FPFastMathMode) {
            Some(mode) => {
                FPFastMathMode::from_bits_retain(mode).intersects(FPFastMathMode::ALLOW_CONTRACT | FPFastMathMode::FAST)
            }
            None => self.modes(ExecutionMode::FPFastMathDefault).next().is_none(),
        };
        decorations.has(Decoration::NoContraction) || !may_contract || inst.op == Some(Op::FmaKHR)
    }

    pub(super) fn widths_with_subnormals(&self) -> Vec<u8> {
        self.modes(ExecutionMode::DenormPreserve).filter_map(|inst| u8::try_from(*inst.operands.get(2)?).ok()).collect()
    }
}
