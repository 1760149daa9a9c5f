//! The whole module, and positions in its source.

use super::{Arena, Expr, Function, Global, Id, ImageUse, Interface, Path, Types};
pub use crate::sources::SourceFile;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The name of the `.spv` file, without its folder.
    pub name: String,
    /// The folder that the file was read from, where its source may be too.
    pub folder: Option<PathBuf>,
    /// How to get back what the compiler removed (helpers, names, lines), a sentence each.
    pub advice: Vec<String>,
    pub sources: Vec<SourceFile>,
    pub types: Types,
    pub constants: Arena<Constant>,
    /// Those that `Global::scheduler_id` knows are a `u32` or a vector of them, whatever the
    /// module declares. `FragCoord` is a vector of four `f32`.
    pub globals: Arena<Global>,
    pub functions: Arena<Function>,
    /// Every function after all that it calls. There is no recursion.
    pub callees_first: Vec<Id<Function>>,
    pub interfaces: Vec<Interface>,
    pub paths: Arena<Path>,
    pub image_uses: Arena<ImageUse>,
    /// The opt-in checks that are switched on.
    pub checks: Vec<Check>,
    /// A debugger will show the shader's source in place of the code, so the code must follow the
    /// source rather than read well.
    pub is_stepped_as_source: bool,
    /// The lines that `Op::Cover` counts.
    pub covered: Vec<Location>,
    /// For each source file that has such a line, its path on disk if it was found.
    pub covered_files: Vec<(u32, Option<PathBuf>)>,
    /// The stack that a test needs for the module's values and helpers, if that is more than it usually has.
    pub test_stack_bytes: Option<u64>,
}

impl Module {
    /// The hint for a fault that says that this variable is unbound.
    pub fn unbound_hint(&self, variable: Option<Id<Global>>) -> Option<&str> {
        self.globals[variable?].shared_binding.as_deref()
    }

    pub fn is_entry_point(&self, function: Id<Function>) -> bool {
        self.interfaces.iter().flat_map(|interface| &interface.entry).any(|entry| entry.function == function)
    }
}

/// A specialization constant, or a constant array or struct.
#[derive(Clone, Debug)]
pub struct Constant {
    pub source_name: String,
    /// The name in generated code, set by `names::assign`.
    pub name: String,
    pub spec_id: Option<u32>,
    /// Made of `Literal`, `Zero`, `Construct` and earlier constants.
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    /// An index into `Module::sources`, if there is a `line`.
    pub file: u32,
    /// From 1; 0 if the module doesn't say.
    pub line: u32,
    /// The instruction's offset in the module, in words.
    pub word: u32,
}

impl Location {
    /// The file and the line, if known.
    pub fn source_line(self) -> Option<(u32, u32)> {
        (self.line != 0).then_some((self.file, self.line))
    }

    /// `water.frag:21`, or `word 418`.
    pub fn describe(self, sources: &[SourceFile]) -> String {
        match self.source_line() {
            Some((file, line)) => format!("{}:{line}", sources[file as usize].label),
            None => format!("word {}", self.word),
        }
    }
}

/// A check that generated code can make. The runtime's type of this name describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Check {
    /// `OpUnreachable` is reached. On by default.
    Unreachable,
    /// An assumption is false, or the shader breaks or aborts. On by default.
    Assertion,
    /// Invocations race on a storage buffer.
    BufferRace,
    /// Local or workgroup memory is read before it is written.
    Uninitialized,
    /// A texel outside its image is read or written.
    TexelRange,
    /// An operation's result is undefined for its operands.
    Undefined,
    /// An operation makes a NaN or an infinity from finite operands.
    Nan,
    /// A loop runs for too many iterations.
    LoopLimit,
    /// A device address is less aligned than its access says. On by default.
    DeviceAddress,
}
