//! The files of a shader's source: what messages call them, and where they are on disk.

use crate::text::printable;
use crate::{host, limits};
use std::collections::{HashMap, HashSet};
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf, Prefix};

/// How many folders, from the module's upwards, a recorded path is tried in.
const FOLDERS_UP: usize = 4;

/// A file of the shader's source.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The path as the compiler recorded it. It is untrusted text.
    pub name: String,
    /// The file's name, after as many of its folders as tell it from the module's other files.
    pub label: String,
    /// The file's text with `\n` line ends, if the module embeds it.
    pub text: Option<String>,
}

/// The parts of a path from any system, without `.` and without the folders that `..` leaves again.
pub fn parts(path: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "." => {}
            "" if !parts.is_empty() => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, ".." | "")) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts
}

/// The absolute path, without `.` and without the folders that `..` leaves again. Links aren't followed.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or(path.into()).components() {
        match component {
            Component::ParentDir => drop(result.pop()),
            _ => result.push(component),
        }
    }
    result
}

/// A file's text without what editors differ in: a byte order mark, and line ends.
pub fn plain_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

impl SourceFile {
    /// The files of one module, from their recorded paths and their texts.
    pub(crate) fn label_all(files: Vec<(String, Option<String>)>) -> Vec<SourceFile> {
        let paths: Vec<Vec<&str>> = files.iter().map(|(name, _)| parts(name)).collect();
        let mut counts: HashMap<&[&str], usize> = HashMap::new();
        // Slang records an imported file twice.
        let distinct: HashSet<&Vec<&str>> = paths.iter().collect();
        distinct.into_iter().flat_map(|path| endings(path)).for_each(|ending| *counts.entry(ending).or_default() += 1);
        let label = |path: &Vec<&str>| endings(path).find(|ending| counts[ending] == 1).unwrap_or(path).join("/");
        let labels: Vec<String> = paths.iter().map(|path| printable(&label(path))).collect();
        files.into_iter().zip(labels).map(|((name, text), label)| SourceFile { name, label, text }).collect()
    }

    /// The name without its folders, on any system.
    pub fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// The path and the text of each file that may be this one, the likeliest first, for a module in `folder`.
    ///
    /// A compiler records the path that it was given, from wherever it ran: often the module's folder or
    /// one above, and in a build script the package's. The sources may also have moved with the module.
    pub fn candidates(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, String)> {
        self.candidate_paths(folder).into_iter().filter_map(|path| read(&path))
    }

    fn candidate_paths(&self, folder: &Path) -> Vec<PathBuf> {
        let (recorded, parts) = (self.name.replace(['/', '\\'], MAIN_SEPARATOR_STR), parts(&self.name));
        let package = host::variable("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let bases =
            folder.ancestors().take(FOLDERS_UP).map(PathBuf::from).chain(package).chain(std::env::current_dir());
        let mut paths: Vec<PathBuf> = bases.map(|base| base.join(&recorded)).collect();
        // A shorter ending than the label could be another of the module's files.
        let moved = endings(&parts).map(|ending| ending.join("/")).filter(|ending| ending.len() >= self.label.len());
        paths.extend(moved.rev().map(|ending| folder.join(ending)));
        paths.retain(|path| is_safe_to_open(path, folder));
        paths
    }

    /// The file on disk that this one was compiled from, and whether it has been edited since.
    pub(crate) fn find(&self, folder: &Path) -> Option<(PathBuf, bool)> {
        self.candidates(folder)
            .map(|(path, text)| (path, !self.may_have_text(&text)))
            .min_by_key(|(_, is_edited)| *is_edited)
    }

    /// Whether `text` is what the module was compiled from, as far as the module tells.
    pub fn may_have_text(&self, text: &str) -> bool {
        self.text.as_ref().is_none_or(|embedded| embedded.trim_end().lines().eq(text.trim_end().lines()))
    }
}

/// The last part, the last two, and so on.
fn endings<'a>(path: &'a [&'a str]) -> impl DoubleEndedIterator<Item = &'a [&'a str]> {
    (0..path.len()).rev().map(|start| &path[start..])
}

/// On Windows, opening `\\server\share\a.glsl` logs in to that server. So a module's text may name only
/// a drive, or the share that the module itself is on.
fn is_safe_to_open(path: &Path, folder: &Path) -> bool {
    match path.components().next() {
        root @ Some(Component::Prefix(prefix)) => {
            matches!(prefix.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_)) || root == folder.components().next()
        }
        _ => true,
    }
}

/// The path keeps its file name, even if that is a link's.
fn read(path: &Path) -> Option<(PathBuf, String)> {
    let most = limits::SOURCE_BYTES.most;
    let bytes = host::is_file(path).then(|| host::read(path, most + 1))?.ok()?;
    let text = (bytes.len() as u64 <= most).then(|| plain_text(&bytes))?;
    // On Windows a canonical path starts with `\\?\`, which is not what editors and debuggers call the file.
    let folder = if cfg!(windows) { std::path::absolute(path.parent()?) } else { host::canonical(path.parent()?) };
    Some((folder.ok()?.join(path.file_name()?), text))
}

#[cfg(test)]
mod tests {
    use super::SourceFile;

    #[test]
    fn a_label_has_only_the_folders_that_tell_files_apart() {
        let names = ["/p/main.comp", "./a/x/common.glsl", r"C:\b\x\common.glsl", "c/../common.glsl", "lib/util.glsl"];
        let files = SourceFile::label_all(names.map(|name| (name.into(), None)).into());
        let labels: Vec<_> = files.iter().map(|file| &*file.label).collect();
        assert_eq!(labels, ["main.comp", "a/x/common.glsl", "b/x/common.glsl", "common.glsl", "util.glsl"]);
    }

    fn source(recorded: &str) -> SourceFile {
        SourceFile::label_all(vec![(recorded.into(), None)]).remove(0)
    }

    #[test]
    fn a_source_is_found_whichever_system_compiled_it() {
        let temporary = tempfile::tempdir().unwrap();
        let root = if cfg!(windows) { temporary.path().into() } else { temporary.path().canonicalize().unwrap() };
        let (folder, file) = (root.join("out"), root.join("out").join("lib").join("sea.glsl"));
        std::fs::create_dir_all(folder.join("lib")).unwrap();
        std::fs::write(&file, "sea").unwrap();
        let elsewhere = [r"Q:\game\lib\sea.glsl", "q:/game/lib/sea.glsl", r"\\?\Q:\lib\sea.glsl", "/game/lib/sea.glsl"];
        for recorded in elsewhere.into_iter().chain([r"..\out\lib/sea.glsl", file.to_str().unwrap()]) {
            let (path, text) = source(recorded).candidates(&folder).next().expect(recorded);
            assert_eq!((path.as_os_str(), &*text), (file.as_os_str(), "sea"), "{recorded}");
        }
    }

    /// This only lists paths, and opens none.
    #[test]
    #[cfg(windows)]
    fn a_module_can_name_no_share_but_its_own() {
        let paths = |recorded, folder: &str| source(recorded).candidate_paths(folder.as_ref());
        let beside = std::path::PathBuf::from(r"C:\game\sea.glsl");
        for recorded in [r"\\a\b\sea.glsl", "//a/b/sea.glsl", r"\\?\UNC\a\b\sea.glsl", r"\\.\pipe\sea.glsl"] {
            let paths = paths(recorded, r"C:\game");
            assert!(paths.contains(&beside), "{paths:?}");
            assert!(paths.iter().all(|path| !path.to_string_lossy().starts_with(['\\', '/'])), "{paths:?}");
        }
        assert!(paths(r"\\a\b\src\sea.glsl", r"\\a\b\out").contains(&r"\\a\b\src\sea.glsl".into()));
    }
}
