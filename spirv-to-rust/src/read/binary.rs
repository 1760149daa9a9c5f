//! From the bytes of a file to the words of a module (specification, 2.3 and 3.1).

use super::{HEADER_WORDS, not_spirv};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::limits;
use rspirv::spirv::MAGIC_NUMBER;

pub fn has_magic_number(bytes: &[u8]) -> bool {
    [MAGIC_NUMBER.to_le_bytes(), MAGIC_NUMBER.to_be_bytes()].iter().any(|magic| bytes.starts_with(magic))
}

/// The module's words in this machine's order, with a checked header.
pub fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    limits::MODULE_BYTES.check(bytes.len() as u64)?;
    let decode = if bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) {
        u32::from_le_bytes
    } else if bytes.starts_with(&MAGIC_NUMBER.to_be_bytes()) {
        u32::from_be_bytes
    } else {
        return Err(Error::new(ErrorKind::Invalid, not_spirv::explain(bytes)));
    };
    let (whole, rest) = bytes.as_chunks::<4>();
    ensure!(whole.len() >= HEADER_WORDS, "the file is truncated: it ends inside the header");
    ensure!(rest.iter().all(|&byte| byte == 0), "the file is truncated: {} bytes are not whole words", bytes.len());
    let words: Vec<u32> = whole.iter().map(|&word| decode(word)).collect();

    let [_, major, minor, _] = words[1].to_be_bytes();
    if major != 1 || minor > 6 {
        return Err(Error::unsupported(format_args!("SPIR-V {major}.{minor}, unlike 1.0 to 1.6,")));
    }
    limits::ID_BOUND.check(words[3].into())?;
    Ok(words)
}
