//! Finds the files that a shader includes or imports.
//!
//! It doesn't evaluate `#if`, so it may find more than the compiler reads. A file that it misses is one that the
//! compiler can't find, which is an error and never a stale result.

use crate::compile::{Language, SourceOptions, read_source};
use crate::error::Result;
use crate::sources::normalized;
use crate::tokens::{Comments, declarations, tokens};
use crate::{host, limits};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub struct File {
    /// Where it is read from. It is absolute.
    pub path: PathBuf,
    pub text: String,
}

/// The root, and then each file that it reaches.
pub fn with_all_included(root: &Path, text: String, language: Language, options: &SourceOptions) -> Result<Vec<File>> {
    let mut files = vec![File { path: root.into(), text }];
    // For each file, its folder and then those of the files that led to it. glslang and DXC look in all of them.
    let mut chains = vec![Vec::from_iter(root.parent().map(PathBuf::from))];
    let mut seen = HashSet::from([normalized(root)]);
    let includes: Vec<PathBuf> = options.includes.iter().filter_map(|it| std::path::absolute(it).ok()).collect();
    let mut next = 0;
    while let Some(file) = files.get(next) {
        let defined = options.defines.iter().filter(|_| next == 0).flat_map(|(_, value)| file_names(value));
        let mut names: Vec<String> = in_directives(&file.text).chain(defined).collect();
        if language == Language::Slang {
            names.extend(imported(&file.text));
        }
        let chain = chains[next].clone();
        let first_in =
            |folders: &[PathBuf], name| folders.iter().map(|folder| folder.join(name)).find(|path| host::is_file(path));
        for path in names.iter().flat_map(|name| [first_in(&chain, name), first_in(&includes, name)]).flatten() {
            if seen.insert(normalized(&path)) {
                limits::SOURCE_FILES.check(seen.len() as u64)?;
                chains.push(path.parent().map(PathBuf::from).into_iter().chain(chain.iter().cloned()).collect());
                files.push(File { text: read_source(&path)?, path });
            }
        }
        next += 1;
    }
    Ok(files)
}

/// A `#define` counts too, for `#include MACRO`.
fn in_directives(text: &str) -> impl Iterator<Item = String> {
    let directives = text.lines().filter_map(|line| Some(line.trim_start().strip_prefix('#')?.trim_start()));
    directives.filter(|rest| rest.starts_with("include") || rest.starts_with("define")).flat_map(file_names)
}

/// What stands in the first quotes or angle brackets.
fn file_names(text: &str) -> Option<String> {
    let (_, rest) = text.split_once(['"', '<'])?;
    Some(rest.split_once(['"', '>'])?.0.replace('\\', "/"))
}

/// The files that Slang's `import a.b_c;`, `__include` and `implementing` may mean: `a/b_c.slang` and `a/b-c.slang`.
fn imported(text: &str) -> Vec<String> {
    let tokens = tokens(text, Comments::Flat);
    let modules = declarations(&tokens).filter_map(|declaration| {
        let keyword = declaration
            .iter()
            .position(|it| matches!(it.text, "import" | "__import" | "__include" | "implementing"))?;
        let written = crate::tokens::text_of(declaration[keyword + 1..].split_last()?.1, text);
        Some(file_names(written).unwrap_or_else(|| written.replace('.', "/").replace(char::is_whitespace, "")))
    });
    let spellings = modules.flat_map(|module| [module.replace('_', "-"), module]);
    spellings.flat_map(|name| [format!("{name}.slang"), name]).collect()
}
