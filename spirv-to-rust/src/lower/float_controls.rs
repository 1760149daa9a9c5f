//! What a module allows a device to do with its floats. It only limits what `assert_portable` varies.

use super::Lowering;
use crate::read::Instruction;
use rspirv::spirv::{Decoration, ExecutionMode, FPFastMathMode, Op};

impl Lowering<'_> {
    fn modes(&self, mode: ExecutionMode) -> impl Iterator<Item = &Instruction<'_>> {
        self.spirv.execution_modes.iter().filter(move |inst| inst.operands.get(1) == Some(&(mode as u32)))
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
