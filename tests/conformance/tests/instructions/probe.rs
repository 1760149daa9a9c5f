//! Finds out which instructions the translator accepts, by giving it a small module for each.
//!
//! The operands are arbitrary, so an instruction that is lowered usually makes its module invalid. Only
//! the message that names the instruction as unsupported counts as a refusal.

use std::collections::BTreeSet;
use std::ops::Range;

use rspirv::grammar::OperandKind::{IdResult, IdResultType};
use rspirv::spirv::{Capability, ExecutionMode, ExecutionModel, MAGIC_NUMBER, MemoryModel, Op};
use spirv_to_rust::Translator;

use crate::grammar;

/// The opcodes of the core and of extensions, with room for those that are newer than the grammar.
const OPCODES: [Range<u32>; 2] = [0..512, 4096..7168];

/// These are accepted only where no probe stands: before a function's first block, and for a non-semantic set.
const UNPROBED: [Op; 2] = [Op::FunctionParameter, Op::ExtInstWithForwardRefsKHR];

const GLSL: &str = "GLSL.std.450";

// The ids of a probe.
const SET: u32 = 1;
const MAIN: u32 = 2;
const VOID: u32 = 3;
const SIGNATURE: u32 = 4;
const UINT: u32 = 5;
const ONE: u32 = 6;
const LABEL: u32 = 7;
const RESULT: u32 = 8;
const COPY: u32 = 9;
const FLOAT: u32 = 10;
const HALF: u32 = 11;
const BOUND: u32 = 12;

pub fn accepted_instructions() -> BTreeSet<String> {
    let core = OPCODES.into_iter().flatten().filter(|&opcode| accepts(opcode));
    let core = core.chain(UNPROBED.map(|op| op as u32)).map(grammar::name);
    let extended = grammar::EXTENDED_SETS.into_iter().flat_map(|set| {
        grammar::extended(set).filter(move |(number, _)| accepts_extended(set, *number)).map(|(_, name)| name)
    });
    core.chain(extended).collect()
}

/// Tries the opcode among the declarations, inside a block and at the end of one.
fn accepts(opcode: u32) -> bool {
    let kinds = grammar::operands(opcode);
    let (has_type, has_id) = (kinds.contains(&IdResultType), kinds.contains(&IdResult));
    let only_declares = has_id && !has_type && opcode != Op::Label as u32;
    let probe = |ty, value| encode(opcode, &[&[ty, RESULT][usize::from(only_declares)..], &[value; 6]].concat());
    let end = encode(Op::Return as u32, &[]);
    // The translator has names for some instructions that the grammar lacks.
    let name = Op::from_u32(opcode).map_or(String::new(), |_| grammar::name(opcode));
    let refusal = format!("{name} is not supported");

    // A declaration is refused only where it is used.
    let usage = encode(Op::CopyObject as u32, if has_type { &[UINT, COPY, RESULT] } else { &[RESULT, COPY, ONE] });
    let as_declaration = complaint(GLSL, &probe(UINT, ONE), &[usage, end.clone()].concat());
    if !as_declaration.contains(&refusal) && !as_declaration.contains("the instruction is outside a function") {
        return true;
    }
    let mut blocks = vec![probe(UINT, ONE), [probe(UINT, ONE), end.clone()].concat()];
    // Some instructions are called unsupported unless they work on floats.
    blocks.extend(has_type.then(|| [probe(FLOAT, HALF), end].concat()));
    !only_declares && blocks.iter().any(|block| !complaint(GLSL, &[], block).contains(&refusal))
}

fn accepts_extended(set: &str, number: u32) -> bool {
    let probe = encode(Op::ExtInst as u32, &[UINT, RESULT, SET, number, ONE, ONE, ONE]);
    let block = [probe, encode(Op::Return as u32, &[])].concat();
    !complaint(set, &[], &block).contains(&format!("instruction {number} of {set} is not supported"))
}

/// What the translator says of a compute shader with this import, last declaration and only block.
fn complaint(set: &str, declaration: &[u32], block: &[u32]) -> String {
    let of = |op: Op, operands: &[u32]| encode(op as u32, operands);
    let module = [
        vec![MAGIC_NUMBER, 0x0001_0300, 0, BOUND, 0],
        of(Op::Capability, &[Capability::Shader as u32]),
        of(Op::ExtInstImport, &[vec![SET], string(set)].concat()),
        of(Op::MemoryModel, &[0, MemoryModel::GLSL450 as u32]),
        of(Op::EntryPoint, &[vec![ExecutionModel::GLCompute as u32, MAIN], string("main")].concat()),
        of(Op::ExecutionMode, &[MAIN, ExecutionMode::LocalSize as u32, 1, 1, 1]),
        of(Op::TypeVoid, &[VOID]),
        of(Op::TypeFunction, &[SIGNATURE, VOID]),
        of(Op::TypeInt, &[UINT, 32, 0]),
        of(Op::Constant, &[UINT, ONE, 1]),
        of(Op::TypeFloat, &[FLOAT, 32]),
        of(Op::Constant, &[FLOAT, HALF, 0.5_f32.to_bits()]),
        declaration.into(),
        of(Op::Function, &[VOID, MAIN, 0, SIGNATURE]),
        of(Op::Label, &[LABEL]),
        block.into(),
        of(Op::FunctionEnd, &[]),
    ];
    let bytes: Vec<u8> = module.concat().into_iter().flat_map(u32::to_le_bytes).collect();
    match Translator::new().enable_all().translate("probe.spv", &bytes) {
        Ok(translation) => translation.left_out().concat(),
        Err(error) => error.to_string(),
    }
}

fn encode(opcode: u32, operands: &[u32]) -> Vec<u32> {
    [&[(operands.len() as u32 + 1) << 16 | opcode], operands].concat()
}

fn string(text: &str) -> Vec<u32> {
    [text.as_bytes(), &[0; 4]].concat().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
