//! Where the lines of linked WGSL come from.

use crate::read::Spirv;
use crate::sources::{SourceFile, normalized};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Says which file and line each line of linked WGSL comes from, for [`translate_wgsl`](crate::Translator::translate_wgsl).
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<PathBuf>,
    /// By the first linked line of each run: the index of its file, and its first line there.
    runs: BTreeMap<u32, (usize, u32)>,
}

impl SourceMap {
    /// A map in which each line is its own.
    pub fn new() -> SourceMap {
        SourceMap::default()
    }

    /// Says that `linked_line` is `line` of `file`, and that the lines after it follow on, up to the next one that
    /// is inserted. Lines count from 1.
    pub fn insert(&mut self, linked_line: u32, file: impl AsRef<Path>, line: u32) {
        let file = file.as_ref();
        let known = self.files.iter().position(|known| known == file).unwrap_or_else(|| {
            self.files.push(file.into());
            self.files.len() - 1
        });
        self.runs.insert(linked_line, (known, line));
    }

    /// The same map, with the lines before its first run in `linked`.
    pub(super) fn completed(&self, linked: &Path) -> SourceMap {
        let mut map = self.clone();
        if self.runs.first_key_value().is_none_or(|(&first, _)| first > 1) {
            map.insert(1, linked, 1);
        }
        map
    }

    pub(super) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The index of the file, and the line there. The map must be [`completed`](Self::completed).
    pub(super) fn locate(&self, linked_line: u32) -> (usize, u32) {
        let (first, &(file, line)) = self.runs.range(..=linked_line.max(1)).next_back().expect("the map has line 1");
        (file, line.saturating_add(linked_line.saturating_sub(*first)).clamp(1, crate::limits::SOURCE_LINE.most as u32))
    }

    /// Moves each instruction from its linked line to that of the file as written.
    pub(super) fn apply(&self, module: &mut Spirv) {
        for function in &mut module.functions {
            let inside = function.blocks.iter_mut().flat_map(|block| &mut block.instructions);
            for inst in
                inside.chain(&mut function.params).chain([&mut function.header]).filter(|inst| inst.at.line != 0)
            {
                let (file, line) = self.locate(inst.at.line);
                (inst.at.file, inst.at.line) = (file as u32, line);
            }
        }
        let file = |path: &PathBuf| (normalized(path).to_string_lossy().into(), crate::compile::read_source(path).ok());
        module.sources = SourceFile::label_all(self.files.iter().map(file).collect());
    }
}
