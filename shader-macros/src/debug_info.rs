//! Chooses what a debugger shows for generated code: the shader's source files, or the Rust itself.

use std::path::{Path, PathBuf};

use spirv_to_rust::{Line, SourceFile, Translation};

use crate::files::safe_file_name;
use crate::spans::RUNTIME;

/// Each file costs one level of macro recursion, and a crate allows 128 levels by default.
const MAX_FILES: usize = 64;
/// A stand-in has a token for every line, and a `#line` directive can name a line of any number.
const MAX_LINES: u32 = 1 << 18;

/// Generated code, and the files that its positions are in.
pub struct DebugInfo {
    pub lines: Vec<Line>,
    pub files: Vec<DebugFile>,
}

/// A file as the debugger is to show it.
pub struct DebugFile {
    pub name: String,
    pub text: String,
    /// The last line that the code refers to, which may be past the text's end.
    pub last_line: u32,
    /// The folder of a file on disk with the same name and text.
    pub origin: Option<PathBuf>,
}

impl DebugInfo {
    pub fn new(translation: &Translation, module: &Path, steps_through_rust: bool) -> Self {
        let mut lines = translation.rust_lines();
        if steps_through_rust || lines.iter().all(|line| line.at.is_none()) {
            return Self::for_generated_rust(lines, module);
        }
        let sources = translation.sources();
        let mut files: Vec<DebugFile> = Vec::new();
        let mut renumbered = vec![None; sources.len()];
        for line in &mut lines {
            line.at = line.at.filter(|&(_, number)| number <= MAX_LINES).and_then(|(source, number)| {
                let slot = renumbered.get_mut(source as usize)?;
                if slot.is_none() && files.len() < MAX_FILES {
                    *slot = Some(files.len());
                    files.push(DebugFile::find(&sources[source as usize], module));
                }
                let file = &mut files[(*slot)?];
                file.last_line = file.last_line.max(number);
                Some(((*slot)? as u32, number))
            });
        }
        Self { lines, files }
    }

    fn for_generated_rust(mut lines: Vec<Line>, module: &Path) -> Self {
        let mut text = String::new();
        for (number, line) in (1..).zip(&mut lines) {
            text += &format!("{:1$}{2}\n", "", 4 * line.indent, line.text.replace(RUNTIME, "shader_runtime"));
            line.at = Some((0, number));
        }
        let name = safe_file_name(&module.with_extension("rs").to_string_lossy());
        Self { files: vec![DebugFile { name, text, last_line: lines.len() as u32, origin: None }], lines }
    }
}

impl DebugFile {
    /// A file on disk is used only if it matches the text that the module embeds, since it may have been edited.
    fn find(source: &SourceFile, module: &Path) -> Self {
        let name = safe_file_name(&source.name);
        let mut candidates = source.candidates(module.parent().unwrap_or(module));
        match candidates.find(|(path, text)| path.ends_with(&name) && source.may_have_text(text)) {
            Some((path, text)) => Self { name, text, last_line: 1, origin: path.parent().map(PathBuf::from) },
            None => Self { name, text: source.text.clone().unwrap_or_default(), last_line: 1, origin: None },
        }
    }
}
