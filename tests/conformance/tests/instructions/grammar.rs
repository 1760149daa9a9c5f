//! The names and the operands of instructions, from rspirv's grammar.

use std::collections::HashMap;
use std::sync::LazyLock;

use rspirv::grammar::{INSTRUCTION_TABLE, Instruction, OperandKind, ext_inst_table};

static CORE: LazyLock<HashMap<u32, &Instruction>> =
    LazyLock::new(|| INSTRUCTION_TABLE.iter().map(|entry| (entry.opcode as u32, entry)).collect());

/// The extended sets of the grammar, but for those that only describe a module to debuggers and other tools.
pub const EXTENDED_SETS: [&str; 10] = [
    "GLSL.std.450",
    "NonSemantic.DebugBreak",
    "NonSemantic.DebugPrintf",
    "SPV_AMD_gcn_shader",
    "SPV_AMD_shader_ballot",
    "SPV_AMD_shader_explicit_vertex_parameter",
    "SPV_AMD_shader_trinary_minmax",
    "Arm.MotionEngine.100",
    "OpenCL.std",
    "TOSA.001000.1",
];

/// `OpIAdd`, or `opcode 5121` for one that is newer than the grammar.
pub fn name(opcode: u32) -> String {
    CORE.get(&opcode).map_or_else(|| format!("opcode {opcode}"), |entry| format!("Op{}", entry.opname))
}

/// The kind of each operand, with the result's type and id. The last one may repeat.
pub fn operands(opcode: u32) -> Vec<OperandKind> {
    CORE.get(&opcode).iter().flat_map(|entry| entry.operands).map(|operand| operand.kind).collect()
}

/// The number of each instruction of one of the [`EXTENDED_SETS`], and its name: `GLSL.std.450 Sin`.
pub fn extended(set: &str) -> impl Iterator<Item = (u32, String)> {
    let entries = ext_inst_table(set).filter(|_| EXTENDED_SETS.contains(&set)).into_iter().flat_map(|it| it.iter());
    entries.map(move |entry| (entry.opcode.into(), format!("{set} {}", entry.opname)))
}
