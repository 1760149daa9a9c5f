//! Reading input of a bounded size, and writing output so that nobody sees half of it.

use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limit;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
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

/// Reads one byte past the limit, which is enough to refuse the file.
pub fn read_at_most(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    crate::host::read(path, limit.most + 1)
        .map_err(|error| Error::new(ErrorKind::Io, format!("can't read {}: {error}", path.display())))
}

pub fn cant_write(path: &Path, error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("can't write {}: {error}", path.display()))
}

/// Writes each text to its path. No file is replaced before all the texts are on disk.
pub fn write_whole(files: &[(&Path, impl AsRef<[u8]>)]) -> Result<()> {
    let staged = files.iter().map(|(path, text)| stage(path, text.as_ref()).map_err(|error| cant_write(path, error)));
    for file in staged.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        fs::rename(&file.partial, &file.path).map_err(|error| cant_write(&file.path, error))?;
    }
    Ok(())
}

/// Follows a link. A device or a pipe is written at once, since it must not be replaced.
fn stage(path: &Path, text: &[u8]) -> io::Result<Option<Staged>> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if path.exists() && !path.is_file() {
        return fs::write(path, text).map(|()| None);
    }
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let mut partial = path.clone().into_os_string();
    partial.push(format!(".{}-{}.partial", std::process::id(), COUNT.fetch_add(1, Relaxed)));
    let staged = Staged { partial: partial.into(), path };
    fs::write(&staged.partial, text).map(|()| Some(staged))
}

/// The paths as words of a depfile, which has no way to spell a line end.
pub fn for_make(paths: &[PathBuf]) -> Result<String> {
    let word = |path: &PathBuf| match path.to_str().filter(|text| !text.contains(char::is_control)) {
        Some(text) => Ok(text.replace(MAIN_SEPARATOR, "/").replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ")),
        None => Err(Error::new(ErrorKind::Io, format!("a depfile can't name {}", path.display()))),
    };
    Ok(paths.iter().map(word).collect::<Result<Vec<_>>>()?.join(" "))
}
