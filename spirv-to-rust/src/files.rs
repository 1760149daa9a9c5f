//! Writing output so that nobody sees half of it.

use crate::error::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A text that waits beside the file that it is to replace.
struct Staged {
    partial: PathBuf,
    path: PathBuf,
}

impl Drop for Staged {
    fn drop(&mut self) {
        // After the rename there is nothing to remove.
        let _ = fs::remove_file(&self.partial);
    }
}

pub fn cant_write(path: &Path, error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("can't write {}: {error}", path.display()))
}

/// Writes each text to its path. No file is replaced before all the texts are on disk.
pub fn write_whole(files: &[(&Path, &str)]) -> Result<()> {
    let staged = files.iter().map(|&(path, text)| stage(path, text).map_err(|error| cant_write(path, error)));
    for file in staged.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        fs::rename(&file.partial, &file.path).map_err(|error| cant_write(&file.path, error))?;
    }
    Ok(())
}

/// Follows a link. A device or a pipe is written at once, since it must not be replaced.
fn stage(path: &Path, text: &str) -> io::Result<Option<Staged>> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if path.exists() && !path.is_file() {
        return fs::write(path, text).map(|()| None);
    }
    let mut partial = path.clone().into_os_string();
    partial.push(format!(".{}.partial", std::process::id()));
    let staged = Staged { partial: partial.into(), path };
    fs::write(&staged.partial, text).map(|()| Some(staged))
}
