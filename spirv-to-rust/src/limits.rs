//! How large a module may be. Each limit is far above real shaders, and bounds time or memory.

use crate::error::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
pub struct Limit {
    what: &'static str,
    pub most: u64,
}

pub const MODULE_BYTES: Limit = Limit { what: "the module's size in bytes", most: 64 << 20 };
pub const SOURCE_BYTES: Limit = Limit { what: "the size of a source file in bytes", most: 16 << 20 };
/// Only a link to a folder above itself leads to more.
pub const SOURCE_FILES: Limit = Limit { what: "the number of included files", most: 4096 };
/// From the specification's universal limits (2.17).
pub const ID_BOUND: Limit = Limit { what: "the id bound", most: 4_194_303 };
/// rustc overflows its stack before the 1,023 levels that SPIR-V allows.
pub const NESTING: Limit = Limit { what: "the nesting of control flow", most: 512 };
/// rustc gives up on types that are nested much deeper.
pub const TYPE_DEPTH: Limit = Limit { what: "the nesting of a type", most: 64 };
pub const TYPE_PARTS: Limit = Limit { what: "the number of members in a type", most: 1 << 16 };
/// rustc's time grows with the square of a struct's own members. SPIR-V promises only 16,383.
pub const STRUCT_MEMBERS: Limit = Limit { what: "the number of members in one struct", most: 1 << 15 };
/// Past it, even the grouped `let`s of generated Rust nest too deeply for rustc.
pub const FUNCTION_VALUES: Limit = Limit { what: "the number of variables and values in one function", most: 1 << 17 };
pub const TYPE_BYTES: Limit = Limit { what: "the size of a type in bytes", most: u32::MAX as u64 };
/// A test holds several such values on its stack.
pub const STRUCT_BYTES: Limit =
    Limit { what: "the size in bytes of a struct, without its arrays over 16 KiB,", most: 32 << 20 };
pub const VARIABLE_BYTES: Limit = Limit { what: "the size of a variable in bytes", most: 256 << 20 };
pub const WORKGROUP_BYTES: Limit = Limit { what: "the size of workgroup memory in bytes", most: 64 << 20 };
/// The runtime has no more stacks than this in use at once.
pub const WORKGROUP_SIZE: Limit = Limit { what: "the number of invocations in a workgroup", most: 8192 };
/// The devices with the largest matrices stop here.
pub const MATRIX_SIDE: Limit = Limit { what: "the number of rows or columns of a cooperative matrix", most: 1024 };
pub const ENTRY_POINTS: Limit = Limit { what: "the number of entry points", most: 256 };
pub const SOURCE_LINE: Limit = Limit { what: "a line number", most: 1 << 20 };
pub const NAME_LENGTH: usize = 256;

/// Copies of functions and loads of whole structs make more code than the module holds.
pub fn expansion(words: usize) -> Limit {
    Limit { what: "the number of operations after expansion", most: (1 << 18) + 8 * words as u64 }
}

impl Limit {
    pub fn check(self, value: u64) -> Result<()> {
        if value <= self.most {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Limit, format!("{} is {value}, and the limit is {}", self.what, self.most)))
    }
}
