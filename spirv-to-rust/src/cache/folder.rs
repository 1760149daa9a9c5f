//! The files of a cache, which any number of processes share without a lock.

use crate::files::write_whole;
use std::fs;
use std::path::{Path, PathBuf};

const EXTENSION: &str = "spirv-to-rust";
/// Beyond this size, the entries that were written first are removed.
const MOST_BYTES: u64 = 256 << 20;
/// A smaller entry counts as this much, which bounds the number of files.
const LEAST_BYTES: u64 = 64 << 10;

fn path(folder: &Path, name: u64) -> PathBuf {
    folder.join(format!("{name:016x}.{EXTENSION}"))
}

pub fn read(folder: &Path, name: u64) -> Option<Vec<u8>> {
    fs::read(path(folder, name)).ok()
}

/// The entry is renamed into place, so a reader sees all of the old one or all of the new.
pub fn write(folder: &Path, name: u64, entry: &[u8]) {
    if fs::create_dir_all(folder).is_ok() && write_whole(&[(&path(folder, name), entry)]).is_ok() {
        trim(folder);
    }
}

/// The folder may be the user's, so only entries count, and the parts of entries that a killed process has left.
fn trim(folder: &Path) {
    let files = folder.read_dir().into_iter().flatten().flatten();
    let own = files.filter(|file| file.file_name().to_string_lossy().split('.').nth(1) == Some(EXTENSION));
    let mut entries: Vec<_> = own.filter_map(|file| Some((file.metadata().ok()?, file))).collect();
    entries.sort_by_cached_key(|(metadata, _)| metadata.modified().ok());
    let mut total = 0;
    for (metadata, file) in entries.iter().rev() {
        total += metadata.len().max(LEAST_BYTES);
        if total > MOST_BYTES {
            let _ = fs::remove_file(file.path());
        }
    }
}
