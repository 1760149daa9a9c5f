//! Modules that no assembler would write.

use rspirv::spirv::{MAGIC_NUMBER, Op};

pub const VOID: u32 = 1;
pub const UINT: u32 = 2;
pub const BOOL: u32 = 3;
pub const TRUE: u32 = 4;
/// The type of a function that takes and gives nothing.
pub const ACTION: u32 = 5;
pub const MAIN: u32 = 6;
/// The first id that is free.
pub const FREE: u32 = 10;

pub fn instruction(op: Op, operands: &[u32]) -> Vec<u32> {
    [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat()
}

pub fn string(bytes: &[u8]) -> Vec<u32> {
    let padded = [bytes, &[0; 4]].concat();
    padded.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A module with these declarations and one function, whose last block `body` leaves open.
pub fn module(declarations: &[Vec<u32>], body: &[Vec<u32>]) -> Vec<u8> {
    let start = [
        vec![MAGIC_NUMBER, 0x0001_0300, 0, 1 << 20, 0],
        instruction(Op::MemoryModel, &[0, 1]),
        instruction(Op::TypeVoid, &[VOID]),
        instruction(Op::TypeInt, &[UINT, 32, 0]),
        instruction(Op::TypeBool, &[BOOL]),
        instruction(Op::ConstantTrue, &[BOOL, TRUE]),
        instruction(Op::TypeFunction, &[ACTION, VOID]),
    ];
    let open = [instruction(Op::Function, &[VOID, MAIN, 0, ACTION]), instruction(Op::Label, &[MAIN + 1])];
    let close = [instruction(Op::Return, &[]), instruction(Op::FunctionEnd, &[])];
    to_bytes(&[&start, declarations, &open, body, &close].concat().concat())
}
