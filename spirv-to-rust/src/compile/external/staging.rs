//! The copies of a shader's files that a compiler is given, and the way back from their names to the real ones.

use super::includes::File;
use crate::compile::Language;
use crate::host;
use crate::read::Spirv;
use crate::sources::{SourceFile, normalized, parts};
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

/// The folder that holds the copies. No path that starts with it can be taken for a flag.
const COPIES: &str = "staged-sources";

/// The copies lie to each other as the files do, so that relative includes work.
pub struct Staging {
    /// The first is the root.
    pub files: Vec<File>,
    includes: Vec<PathBuf>,
    /// The deepest folder that holds all the files and include folders. [`COPIES`] stands for it.
    base: PathBuf,
    language: Language,
}

impl Staging {
    pub fn new(files: Vec<File>, includes: &[PathBuf], language: Language) -> Staging {
        let includes: Vec<PathBuf> = includes.iter().map(|folder| normalized(folder)).collect();
        let all: Vec<PathBuf> = files.iter().map(|file| normalized(&file.path)).chain(includes.clone()).collect();
        let base = all[0].ancestors().skip(1).find(|base| all.iter().all(|path| path.starts_with(base)));
        Staging { base: base.map(PathBuf::from).unwrap_or_default(), files, includes, language }
    }

    /// The path of a copy, from the folder that the compiler runs in.
    fn name(&self, path: &Path) -> String {
        let path = normalized(path);
        let inside = self.escaped(&path.strip_prefix(&self.base).unwrap_or(&path).to_string_lossy());
        // Files on several drives have no common folder, and then a drive becomes one.
        let inside = if cfg!(windows) { inside.replace([':', '?'], "") } else { inside };
        [COPIES].into_iter().chain(parts(&inside)).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
    }

    /// Older versions of glslang garble each name that isn't ASCII. Slang's must stay, since imports spell them.
    fn escaped(&self, path: &str) -> String {
        let is_kept = |c: char| c.is_ascii() || self.language == Language::Slang;
        path.chars().map(|c| if is_kept(c) { c.into() } else { format!("~{:x}~", u32::from(c)) }).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.files.iter().map(|file| self.name(&file.path)).collect()
    }

    pub fn include_folders(&self) -> impl Iterator<Item = String> {
        self.includes.iter().map(|folder| self.name(folder))
    }

    /// The texts of the copies, in which each `#include` names a copy.
    pub fn texts(&self) -> Vec<String> {
        let line = |line: &str, file| match line.split_once(['"', '<']) {
            Some((start, _)) if start.replace([' ', '\t'], "") == "#include" => {
                self.escaped(&self.in_quotes(line, file).unwrap_or(line.into()))
            }
            _ => line.into(),
        };
        self.files.iter().map(|file| file.text.split_inclusive('\n').map(|text| line(text, file)).collect()).collect()
    }

    /// glslang finds no `#include <name>`, so that gets the file's path in quotes.
    fn in_quotes(&self, directive: &str, file: &File) -> Option<String> {
        let (name, end) = directive.split_once('<').filter(|(start, _)| !start.contains('"'))?.1.split_once('>')?;
        let found = self.includes.iter().map(|folder| folder.join(name)).find(|path| host::is_file(path))?;
        let up = "../".repeat(self.name(&file.path).matches('/').count());
        Some(format!("#include \"{up}{}\"{end}", self.name(&found)))
    }

    /// A compiler's message with the real paths. It may have printed a copy's with the temporary folder before it.
    pub fn with_real_paths(&self, message: &str) -> String {
        let base = self.base.to_string_lossy();
        let real = |word: &str| {
            let Some((_, inside)) = word.rsplit_once(COPIES) else { return word.into() };
            let opening: String = word.chars().take_while(|c| matches!(c, '\'' | '"' | '(')).collect();
            format!("{opening}{}{inside}", base.trim_end_matches(MAIN_SEPARATOR_STR))
        };
        let message: String = message.split_inclusive(char::is_whitespace).map(real).collect();
        let paths: String = self.files.iter().map(|file| file.path.to_string_lossy()).collect();
        paths
            .matches(|c: char| !c.is_ascii())
            .fold(message, |message, letter| message.replace(&self.escaped(letter), letter))
    }

    /// Gives the module's sources the paths and texts of the real files.
    pub fn restore_files(&self, module: &mut Spirv) {
        let names = self.names();
        let real = |source: SourceFile| {
            let recorded = parts(&source.name);
            match names.iter().zip(&self.files).find(|(name, _)| recorded.ends_with(&parts(name))) {
                Some((_, file)) => (normalized(&file.path).to_string_lossy().into(), Some(file.text.clone())),
                None => (source.name, source.text),
            }
        };
        module.sources = SourceFile::label_all(std::mem::take(&mut module.sources).into_iter().map(real).collect());
    }
}
