//! Paths and files, by the rules of the system that the compiler runs on.
//!
//! This module needs only `std`, so that `tests/files.rs` can build it for another system.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

/// The absolute path of the module that a macro call in `package` names.
pub fn resolve(package: &Path, written: &str) -> PathBuf {
    // After `\\?\`, Windows gives `/` and `..` no meaning, as in `concat!(env!("OUT_DIR"), "/a.spv")`.
    // Joining the components one by one resolves them.
    let path: PathBuf = package.join(written).components().collect();
    std::path::absolute(&path).unwrap_or(path)
}

/// The last part of a path that a module records, from any system, as a name that is safe to create here.
pub fn safe_file_name(path: &str) -> String {
    let last = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let safe = |c: char| if c.is_alphanumeric() || " .-+".contains(c) { c } else { '_' };
    let name: String = last.chars().map(safe).collect();
    if name.trim_matches(['.', ' ']).is_empty() || name.len() > 200 {
        "shader".into()
    } else if cfg!(windows) && is_windows_device(&name) {
        format!("_{name}")
    } else {
        name
    }
}

/// Windows takes a name such as `aux.glsl` for a device, in any folder and with any extension.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    matches!(&*stem, "AUX" | "CON" | "NUL" | "PRN")
        || matches!(stem.strip_suffix(char::is_numeric), Some("COM" | "LPT"))
}

/// Writes a file unless it already has this text. It is renamed into place, since other compilers may
/// be reading it. It is dated in the past, since cargo rebuilds a crate that read a file which is newer
/// than the start of the build.
pub fn write_once(path: &Path, text: &str) -> io::Result<()> {
    static TEMPORARIES: AtomicU32 = AtomicU32::new(0);
    if fs::read(path).is_ok_and(|present| present == text.as_bytes()) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let temporary = path.with_added_extension(format!("{}-{}", std::process::id(), TEMPORARIES.fetch_add(1, Relaxed)));
    let written = File::create(&temporary).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000))
    });
    written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| drop(fs::remove_file(&temporary)))
}
