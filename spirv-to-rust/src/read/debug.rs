//! Source files and lines, from `OpLine` or from NonSemantic.Shader.DebugInfo.
//!
//! Debug information changes no result, so what is wrong in it is passed over.

use super::{Generator, Instruction, Spirv, wgsl};
use crate::error::Result;
use crate::ir::{Location, SourceFile};
use crate::{limits, sources};
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op};
use std::collections::HashMap;

#[derive(Default)]
pub struct DebugInfo {
    /// Kept as bytes, since a long source may be cut in the middle of a character.
    strings: HashMap<u32, Vec<u8>>,
    /// The value of each constant, since debug instructions give lines as ids of constants.
    numbers: HashMap<u32, u32>,
    files: Vec<(String, Vec<u8>)>,
    /// A file that is included twice may be spelled in two ways, so the keys are normalised.
    file_by_name: HashMap<String, u32>,
    /// By the id of an `OpString` or a `DebugSource`.
    file_by_id: HashMap<u32, u32>,
    /// The file whose text the next continuation extends.
    continued: Option<u32>,
    /// The name of each `DebugLocalVariable`.
    variables: HashMap<u32, u32>,
    /// The file and line of each `DebugFunction`, and then of the function that it describes.
    definitions: HashMap<u32, (u32, u32)>,
    /// The current file and line. SPIR-V ends a line with its block, but the last one is a better guess than none.
    line: (u32, u32),
    /// The word offset of each `OpLine`, with its line and column.
    marks: Vec<(u32, crate::tokens::Position)>,
}

impl DebugInfo {
    /// Takes the instruction if it is only there for debuggers and other tools.
    pub fn read(&mut self, inst: &Instruction, module: &mut Spirv) -> Result<bool> {
        match inst.op {
            Some(Op::String) => {
                self.strings.insert(inst.id, inst.string_bytes(0)?);
                module.strings.insert(inst.id, inst.string(0)?.0);
            }
            Some(Op::Source) if inst.operands.len() > 3 => {
                let file = self.file(inst.word(2)?);
                self.start_text(file, inst.string_bytes(3)?);
            }
            Some(Op::SourceContinued) => self.continue_text(inst.string_bytes(0)?),
            Some(Op::Line) => {
                let file = self.file(inst.word(0)?);
                self.set_line(file, inst.word(1)?);
                self.marks.push((inst.at.word, (inst.word(1)?, inst.word(2).unwrap_or(0))));
            }
            Some(Op::Source | Op::SourceExtension | Op::ModuleProcessed | Op::NoLine) => {}
            Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR) => {
                let set = module.instruction_sets.get(&inst.word(0)?).map_or("", String::as_str);
                if set.starts_with("NonSemantic.Shader.DebugInfo.") {
                    self.read_debug_info(DebugOp::from_u32(inst.word(1)?), inst, module);
                    return Ok(true);
                }
                let runs = matches!(set, "NonSemantic.DebugPrintf" | "NonSemantic.DebugBreak");
                return Ok(!runs && (set.starts_with("NonSemantic.") || set.contains("DebugInfo")));
            }
            Some(Op::Constant) => {
                self.numbers.insert(inst.id, inst.word(0)?);
                return Ok(false);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn read_debug_info(&mut self, op: Option<DebugOp>, inst: &Instruction, module: &mut Spirv) -> Option<()> {
        match (op?, inst.rest(2)) {
            (DebugOp::DebugSource, &[name, ref text @ ..]) => {
                let file = self.file(name)?;
                self.file_by_id.insert(inst.id, file);
                self.start_text(Some(file), self.strings.get(text.first()?)?.clone());
            }
            (DebugOp::DebugSourceContinued, [text]) => self.continue_text(self.strings.get(text)?.clone()),
            (DebugOp::DebugLine, [source, line, ..]) => {
                self.set_line(self.file_by_id.get(source).copied(), *self.numbers.get(line)?);
            }
            (DebugOp::DebugFunction, [_, _, source, line, ..]) => {
                self.definitions.insert(inst.id, (*self.file_by_id.get(source)?, *self.numbers.get(line)?));
            }
            (DebugOp::DebugFunctionDefinition, &[described, function]) => {
                let (file, line) = *self.definitions.get(&described)?;
                self.set_line(Some(file), line);
                self.definitions.insert(function, self.line);
            }
            (DebugOp::DebugLocalVariable, &[name, ..]) => drop(self.variables.insert(inst.id, name)),
            (DebugOp::DebugDeclare | DebugOp::DebugValue, &[variable, id, _]) if !self.numbers.contains_key(&id) => {
                module.annotations.suggest_name(id, module.strings.get(self.variables.get(&variable)?)?);
            }
            _ => {}
        }
        Some(())
    }

    /// The file that an `OpString` names.
    fn file(&mut self, id: u32) -> Option<u32> {
        if let Some(&file) = self.file_by_id.get(&id) {
            return Some(file);
        }
        let path = self.strings.get(&id)?;
        let name = String::from_utf8_lossy(&path[path.len().saturating_sub(4 * limits::NAME_LENGTH)..]).into_owned();
        let file = *self.file_by_name.entry(sources::parts(&name).join("/")).or_insert_with(|| {
            self.files.push((name, Vec::new()));
            self.files.len() as u32 - 1
        });
        self.file_by_id.insert(id, file);
        Some(file)
    }

    fn start_text(&mut self, file: Option<u32>, text: Vec<u8>) {
        self.continued = file.filter(|&file| self.files[file as usize].1.is_empty());
        self.continue_text(text);
    }

    fn continue_text(&mut self, text: Vec<u8>) {
        if let Some(file) = self.continued {
            let known = &mut self.files[file as usize].1;
            if known.len() < limits::MODULE_BYTES.most as usize {
                known.extend(text);
            }
        }
    }

    fn set_line(&mut self, file: Option<u32>, line: u32) {
        if let Some(file) = file.filter(|_| line != 0 && limits::SOURCE_LINE.check(line.into()).is_ok()) {
            self.line = (file, line);
        }
    }

    pub fn locate(&self, word: u32) -> Location {
        Location { file: self.line.0, line: self.line.1, word, ..Location::default() }
    }

    pub fn leave_function(&mut self) {
        self.line = (0, 0);
    }

    pub fn finish(self, module: &mut Spirv) {
        for function in &mut module.functions {
            let header = &mut function.header;
            let mut inside = function.blocks.iter().flat_map(|block| &block.instructions);
            let known = self.definitions.get(&header.id).copied().or(header.at.source_line());
            (header.at.file, header.at.line) =
                known.or_else(|| inside.find_map(|inst| inst.at.source_line())).unwrap_or_default();
        }
        let files = self.files.into_iter().map(|(name, text)| (name, (!text.is_empty()).then(|| clean(&text))));
        module.sources = SourceFile::label_all(files.collect());
        if module.generator == Generator::Naga {
            wgsl::annotate(module, &self.marks);
        }
    }
}

/// The text as the author's file has it, with plain line ends.
fn clean(bytes: &[u8]) -> String {
    let text = sources::plain_text(bytes);
    // For SPIR-V 1.0, glslang puts its options before the text, and then restarts the line count.
    let text = match text.split_once("#line 1\n") {
        Some((before, rest)) if before.starts_with("// OpModuleProcessed") => rest,
        _ => &text,
    };
    text.trim_start_matches('\u{feff}').to_string()
}
