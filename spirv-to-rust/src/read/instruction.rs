//! One instruction, with checked access to its operands.

use crate::error::{Error, Result};
use crate::ir::Location;
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::Op;
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    pub opcode: u32,
    /// `None` if the opcode is newer than rspirv's grammar.
    pub op: Option<Op>,
    /// The result's type and id, each 0 if there is none.
    pub ty: u32,
    pub id: u32,
    /// The words after those two.
    pub operands: &'a [u32],
    pub at: Location,
}

/// For each opcode, whether it has a result type and a result id.
static RESULTS: LazyLock<HashMap<u32, (bool, bool)>> = LazyLock::new(|| {
    let known = INSTRUCTION_TABLE.iter().map(|entry| {
        let has = |kind| entry.operands.iter().any(|operand| operand.kind == kind);
        (entry.opcode as u32, (has(OperandKind::IdResultType), has(OperandKind::IdResult)))
    });
    known.chain(NEWER.map(|(opcode, _, has_result)| (opcode, (has_result, has_result)))).collect()
});

/// The instructions that rspirv's grammar lacks: the opcode, the name, and whether there is a result.
const NEWER: [(u32, &str, bool); 6] = [
    (4195, "OpBitcastExtractEXT", true),
    (Instruction::ABORT, "OpAbortKHR", false),
    (Instruction::CONSTANT_DATA, "OpConstantDataKHR", true),
    (6916, "OpFDot2MixAcc32VALVE", true),
    (6917, "OpFDot2MixAcc16VALVE", true),
    (6918, "OpFDot4MixAcc32VALVE", true),
];

impl<'a> Instruction<'a> {
    pub const ABORT: u32 = 5121;
    pub const CONSTANT_DATA: u32 = 5147;
    pub const MIXED_DOT_PRODUCTS: [u32; 3] = [6916, 6917, 6918];

    /// The instruction at `offset`, and its length in words.
    pub(super) fn decode(words: &'a [u32], offset: usize) -> Result<(Instruction<'a>, usize)> {
        let (length, opcode) = ((words[offset] >> 16) as usize, words[offset] & 0xffff);
        let at = Location { word: offset as u32, ..Location::default() };
        let mut inst = Instruction { opcode, op: Op::from_u32(opcode), ty: 0, id: 0, operands: &[], at };
        inst.operands = words.get(offset + 1..offset + length).ok_or_else(|| {
            let problem = if length == 0 { "an instruction has no length" } else { "the file is truncated" };
            inst.blame(Error::invalid(problem))
        })?;
        let (has_type, has_id) = RESULTS.get(&opcode).copied().unwrap_or_default();
        if has_type {
            inst.ty = inst.take_id(words[3])?;
        }
        if has_id {
            inst.id = inst.take_id(words[3])?;
        }
        Ok((inst, length))
    }

    fn take_id(&mut self, bound: u32) -> Result<u32> {
        let id = self.word(0).map_err(|error| self.blame(error))?;
        if id == 0 || id >= bound {
            return Err(self.blame(Error::invalid(format_args!("id %{id} is outside the bound of {bound}"))));
        }
        self.operands = &self.operands[1..];
        Ok(id)
    }

    pub fn known_name(&self) -> Option<String> {
        let newer = || NEWER.iter().find(|(opcode, ..)| *opcode == self.opcode).map(|(_, name, _)| name.to_string());
        self.op.map(|op| format!("Op{op:?}")).or_else(newer)
    }

    pub fn name(&self) -> String {
        self.known_name().unwrap_or_else(|| format!("the instruction with opcode {}", self.opcode))
    }

    /// Places an error at this instruction.
    pub fn blame(&self, error: Error) -> Error {
        error.within(&self.name(), self.at)
    }

    pub fn word(&self, index: usize) -> Result<u32> {
        self.operands.get(index).copied().ok_or_else(|| Error::invalid("an operand is missing"))
    }

    /// The operands from `index` on.
    pub fn rest(&self, index: usize) -> &'a [u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    /// The types that a declaration is made of.
    pub fn type_operands(&self) -> &[u32] {
        match (self.op, self.operands) {
            (Some(Op::TypeStruct), members) => members,
            (Some(Op::TypePointer), [_, pointee @ ..]) => pointee,
            (Some(Op::UntypedVariableKHR), [_, data, ..]) => std::slice::from_ref(data),
            (Some(Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray), [element, ..])
            | (Some(Op::TypeImage | Op::TypeSampledImage | Op::TypeCooperativeMatrixKHR), [element, ..]) => {
                std::slice::from_ref(element)
            }
            _ => std::slice::from_ref(&self.ty),
        }
    }

    /// The same instruction without its first operands.
    pub fn skip(&self, count: usize) -> Instruction<'a> {
        Instruction { operands: self.rest(count), ..*self }
    }

    /// The string that starts at operand `index`, and the index of the operand after it.
    pub fn string(&self, index: usize) -> Result<(String, usize)> {
        let bytes = self.string_bytes(index)?;
        Ok((String::from_utf8_lossy(&bytes).into_owned(), index + bytes.len() / 4 + 1))
    }

    pub(super) fn string_bytes(&self, index: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for byte in self.rest(index).iter().flat_map(|word| word.to_le_bytes()) {
            if byte == 0 {
                return Ok(bytes);
            }
            bytes.push(byte);
        }
        Err(Error::invalid("a string has no end"))
    }
}
