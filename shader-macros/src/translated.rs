//! All that an expansion takes from a translation. It is only text, so that it can be cached.

use std::path::Path;

use spirv_to_rust::Translation;

use crate::debug_info::{DebugFile, DebugInfo};
use crate::spans;

pub struct Translated {
    /// Rust, with the markers of [`spans`].
    pub code: String,
    /// What the debugger scripts are told.
    pub description: String,
    /// The files and the environment variables after whose change cargo must rebuild.
    pub dependencies: Vec<String>,
    pub variables: Vec<String>,
    pub warnings: Vec<String>,
    /// The files that the markers name.
    pub files: Vec<DebugFile>,
}

impl Translated {
    pub fn new(translation: &Translation, module: &Path, steps_through_rust: bool) -> Self {
        let DebugInfo { lines, files } = DebugInfo::new(translation, module, steps_through_rust);
        Self {
            code: spans::with_markers(&lines),
            description: translation.debugger_description(),
            dependencies: translation.dependencies().iter().filter_map(|path| Some(path.to_str()?.into())).collect(),
            variables: translation.variables().iter().map(|&name| name.into()).collect(),
            warnings: translation.warnings(),
            files,
        }
    }

    pub fn into_lists(self) -> Vec<Vec<String>> {
        let Self { code, description, dependencies, variables, warnings, files } = self;
        let files = files.into_iter().map(|DebugFile { name, text, last_line, origin }| {
            let origin = origin.map(|folder| folder.to_string_lossy().into());
            [name, text, last_line.to_string()].into_iter().chain(origin).collect()
        });
        [vec![code, description], dependencies, variables, warnings].into_iter().chain(files).collect()
    }

    pub fn from_lists(lists: Vec<Vec<String>>) -> Option<Self> {
        let file = |list: Vec<String>| {
            let mut texts = list.into_iter();
            let (name, text, last_line) = (texts.next()?, texts.next()?, texts.next()?.parse().ok()?);
            Some(DebugFile { name, text, last_line, origin: texts.next().map(Into::into) })
        };
        let mut lists = lists.into_iter();
        let [code, description] = lists.next()?.try_into().ok()?;
        let (dependencies, variables, warnings) = (lists.next()?, lists.next()?, lists.next()?);
        Some(Self {
            code,
            description,
            dependencies,
            variables,
            warnings,
            files: lists.map(file).collect::<Option<_>>()?,
        })
    }
}
