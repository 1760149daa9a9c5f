//! Keeps what compilers give, under a hash of all that they were given.

use crate::error::Result;
use crate::files::write_whole;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// The module that `compile` gave for `input` before, or else gives now. A folder that can't be written only costs time.
pub fn cached(folder: Option<&Path>, input: impl Hash, compile: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let Some(folder) = folder else { return compile() };
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), input).hash(&mut hasher);
    let path = folder.join(format!("{:016x}.spv", hasher.finish()));
    if let Ok(module) = fs::read(&path) {
        return Ok(module);
    }
    let module = compile()?;
    let _ = fs::create_dir_all(folder).map(|()| write_whole(&[(&path, &module)]));
    Ok(module)
}
