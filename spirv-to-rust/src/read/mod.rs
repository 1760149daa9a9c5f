//! Reads a module's words into instructions, sorted by what they are for.
//!
//! rspirv supplies the opcodes and the grammar. Its parser is not used: that refuses a whole module
//! for one enumerant it doesn't know, where only the functions that use it should be lost.

mod annotations;
mod binary;
mod debug;
pub mod glsl;
mod instruction;
mod not_spirv;
mod wgsl;

pub use annotations::{Annotations, Decorations};
pub use binary::{has_magic_number, words};
pub use instruction::Instruction;

use crate::error::{Error, ErrorKind, Result, ensure};
use crate::ir::SourceFile;
use debug::DebugInfo;
use rspirv::spirv::{Capability, Op};
use std::collections::{HashMap, HashSet};

const HEADER_WORDS: usize = 5;

/// A module whose instructions are well delimited. Nothing is known yet of its ids and types.
#[derive(Default)]
pub struct Spirv<'a> {
    pub word_count: usize,
    pub generator: Generator,
    pub annotations: Annotations<'a>,
    pub strings: HashMap<u32, String>,
    pub instruction_sets: HashMap<u32, String>,
    pub extensions: Vec<String>,
    pub capabilities: Vec<u32>,
    pub entry_points: Vec<Instruction<'a>>,
    pub execution_modes: Vec<Instruction<'a>>,
    /// Types, constants and globals, in order.
    pub declarations: Vec<Instruction<'a>>,
    pub functions: Vec<Function<'a>>,
    pub sources: Vec<SourceFile>,
    /// Whether it was compiled for this translation. Only then are the two sets below known.
    pub is_from_source: bool,
    /// The functions and structs that the compiler made up.
    pub internal: HashSet<u32>,
    /// The pointer parameters that stand for an `in` parameter of the source.
    pub copied_parameters: HashSet<u32>,
    /// What a file without an entry point was compiled as.
    pub model_of_header: Option<rspirv::spirv::ExecutionModel>,
}

impl Spirv<'_> {
    /// The error for an instruction that has no translation. If not even its name is known, the module's
    /// extensions are the next best thing.
    pub fn unsupported(&self, inst: &Instruction) -> Error {
        let shown: Vec<String> = self.extensions.iter().take(16).map(|name| name.chars().take(64).collect()).collect();
        match inst.known_name() {
            None if !shown.is_empty() => {
                Error::unsupported(format_args!("{}, of {},", inst.name(), shown.join(" or ")))
            }
            _ => Error::unsupported(inst.name()),
        }
        .at(inst.at)
    }
}

pub struct Function<'a> {
    pub header: Instruction<'a>,
    pub params: Vec<Instruction<'a>>,
    pub blocks: Vec<Block<'a>>,
}

pub struct Block<'a> {
    pub label: u32,
    /// Without debug instructions.
    pub instructions: Vec<Instruction<'a>>,
}

/// The tool that wrote the module, from the registry's `spir-v.xml`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Generator {
    Glslang,
    Dxc,
    Tint,
    Naga,
    Slang,
    #[default]
    Other,
}

impl Generator {
    fn from_word(word: u32) -> Generator {
        match word >> 16 {
            // naga writes its number where the version belongs.
            _ if word == 28 => Generator::Naga,
            8 | 13 => Generator::Glslang,
            14 => Generator::Dxc,
            23 => Generator::Tint,
            28 => Generator::Naga,
            40 => Generator::Slang,
            _ => Generator::Other,
        }
    }
}

/// Reads what [`words`] gave.
pub fn parse(words: &[u32]) -> Result<Spirv<'_>> {
    let mut reader = Reader::default();
    reader.module.word_count = words.len();
    reader.module.generator = Generator::from_word(words[2]);
    let mut offset = HEADER_WORDS;
    // Some tools pad a module with zeros.
    while words[offset..].iter().any(|&word| word != 0) {
        let (instruction, length) = Instruction::decode(words, offset).map_err(|error| error.placed(&[]))?;
        reader.add(instruction).map_err(|error| instruction.blame(error).placed(&[]))?;
        offset += length;
    }
    reader.finish()
}

#[derive(Default)]
struct Reader<'a> {
    module: Spirv<'a>,
    debug: DebugInfo,
    function: Option<Function<'a>>,
    has_memory_model: bool,
}

impl<'a> Reader<'a> {
    fn add(&mut self, mut inst: Instruction<'a>) -> Result<()> {
        let module = &mut self.module;
        if self.debug.read(&inst, module)? || module.annotations.read(&inst)? {
            return Ok(());
        }
        inst.at = self.debug.locate(inst.at.word);
        match (inst.op, &mut self.function) {
            (Some(Op::Capability), _) if inst.word(0)? == Capability::Kernel as u32 => {
                let message = "this is an OpenCL kernel, and only shaders are supported; \
                               clspv can compile the kernel's source to a Vulkan shader";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            (Some(Op::Capability), _) => module.capabilities.push(inst.word(0)?),
            (Some(Op::Extension), _) => module.extensions.extend(inst.string(0).ok().map(|(name, _)| name)),
            (Some(Op::Nop), _) => {}
            (Some(Op::MemoryModel), _) => self.has_memory_model = true,
            (Some(Op::ExtInstImport), _) => drop(module.instruction_sets.insert(inst.id, inst.string(0)?.0)),
            (Some(Op::EntryPoint), _) => module.entry_points.push(inst),
            (Some(Op::ExecutionMode | Op::ExecutionModeId), _) => module.execution_modes.push(inst),
            (Some(Op::Function), None) => {
                self.function = Some(Function { header: inst, params: vec![], blocks: vec![] })
            }
            (Some(Op::Function), Some(_)) => return Err(Error::invalid("a function starts inside another")),
            (Some(Op::FunctionEnd), Some(_)) => {
                module.functions.extend(self.function.take());
                self.debug.leave_function();
            }
            (Some(Op::FunctionParameter), Some(function)) if function.blocks.is_empty() => function.params.push(inst),
            (Some(Op::Label), Some(function)) => function.blocks.push(Block { label: inst.id, instructions: vec![] }),
            (_, Some(function)) => {
                let block = function.blocks.last_mut().ok_or_else(|| Error::invalid("no block has started"))?;
                block.instructions.push(inst);
            }
            (_, None) => module.declarations.push(inst),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Spirv<'a>> {
        ensure!(self.function.is_none(), "the file is truncated: it ends inside a function");
        ensure!(self.has_memory_model, "the file is truncated or damaged: it has no OpMemoryModel");
        self.debug.finish(&mut self.module);
        Ok(self.module)
    }
}
