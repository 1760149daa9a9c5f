//! The whole module, and positions in its source.

use super::{
    Arena, Check, EntryPoint, Expr, Function, Global, Id, ImageUse, Interface, MatrixUse, Op, Operation, Outline, Path,
    SiteFacts, Struct, StructLayout, Types,
};
pub use crate::sources::SourceFile;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// The name of the constant that has an entry point's workgroup size.
pub const LOCAL_SIZE: &str = "LOCAL_SIZE";

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub phase: Phase,
    /// Whether it is validated after every pass.
    #[cfg(feature = "validate-ir")]
    pub is_validated: bool,
    /// The name of the `.spv` file, without its folder.
    pub name: String,
    /// The folder that the file was read from, where its source may be too.
    pub folder: Option<PathBuf>,
    /// How to get back what the compiler removed (helpers, names, lines), and other notes, a sentence each.
    pub advice: Vec<String>,
    pub sources: Vec<SourceFile>,
    pub types: Types,
    /// For each struct that lies in bytes, all the ways in which it does.
    pub struct_layouts: BTreeMap<Id<Struct>, Vec<StructLayout>>,
    pub constants: Arena<Constant>,
    /// Whether each pointer parameter is one that the author wrote, and so stays a reference.
    pub has_written_pointers: bool,
    /// Whether the code needs the runtime's feature `ray-tracing`.
    pub has_rays: bool,
    /// The built-in inputs that the scheduler sets have the runtime's types, whatever the module
    /// declares: `FragCoord` is four `f32`s, and those of `Global::scheduler_id` are made of `u32`s.
    pub globals: Arena<Global>,
    pub functions: Arena<Function>,
    /// Every function after all that it calls. There is no recursion.
    pub callees_first: Vec<Id<Function>>,
    pub interfaces: Vec<Interface>,
    pub paths: Arena<Path>,
    pub image_uses: Arena<ImageUse>,
    /// The opt-in checks that are switched on.
    pub checks: Vec<Check>,
    pub outline: Outline,
    /// The places that call a function which `is_operation`.
    pub operations: Vec<Operation>,
    /// The word offset of each access chain that picks a descriptor by an index without `NonUniform`.
    pub uniform_indices: BTreeSet<u32>,
    /// The uses of the cooperative matrices of which the shader itself writes single elements.
    pub uses_written_singly: BTreeSet<MatrixUse>,
    /// The widths of float for which an entry point has `DenormPreserve`.
    pub preserves_subnormals: Vec<u8>,
    /// A debugger will show the shader's source in place of the code, so the code must follow the
    /// source rather than read well.
    pub is_stepped_as_source: bool,
    /// Whether `passes::split_vectors` has spelled out the arithmetic on vectors.
    pub has_split_vectors: bool,
    /// The lines that `Op::Cover` counts.
    pub covered: Vec<Location>,
    /// For each source file that has such a line, its path on disk if it was found.
    pub covered_files: Vec<(u32, Option<PathBuf>)>,
    /// Under the option `trace`, the lines of each source file as a listing shows them.
    pub traced_text: Option<Vec<Vec<String>>>,
    /// The stack that a test needs for the module's values and helpers, if that is more than it usually has.
    pub test_stack_bytes: Option<u64>,
}

impl Module {
    /// The hint for a fault that says that this variable is unbound.
    pub fn unbound_hint(&self, variable: Option<Id<Global>>) -> Option<&str> {
        self.globals[variable?].shared_binding.as_deref()
    }

    pub fn place_of(&self, global: Id<Global>) -> Expr {
        Expr::new(Op::Global(global), vec![], self.globals[global].ty)
    }

    /// A function, and all that it calls at any depth. It needs summaries.
    pub fn reachable(&self, root: Option<Id<Function>>) -> BTreeSet<Id<Function>> {
        let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(root));
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(&self.functions[id].summary.callees);
            }
        }
        found
    }

    /// The value of the generated `LOCAL_SIZE`. A constant of the shader's own with that name wins.
    pub fn local_size_constant(&self, entry: &EntryPoint) -> Option<[u32; 3]> {
        entry.declared_size.filter(|_| self.constants.values().all(|constant| constant.name != LOCAL_SIZE))
    }

    pub fn is_entry_point(&self, function: Id<Function>) -> bool {
        self.interfaces.iter().flat_map(|interface| &interface.entry).any(|entry| entry.function == function)
    }
}

/// How far the passes have brought a module. Each phase keeps the promises of those before it, but
/// `Lanes` and `Raised` are alternatives. `inspect::validate` checks them, except for names and members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Locals are only assigned, never declared. Summaries may be out of date, and group operations have no steps.
    #[default]
    Lowered,
    /// Each group operation has a step of its own.
    Ordered,
    /// Each local but the parameters has one `Let`, in whose scope all its uses lie. Summaries are up to date.
    Declared,
    /// Items have their names, interfaces their members, and each local that is written is `mutable`. Every target starts here.
    Prepared,
    /// A copy of a prepared module, to which functions for gangs have been added: see `ir::lanes`.
    Lanes,
    /// For scalar targets: `&&`, `||`, `?:` and `while` have been recovered, and so may occur.
    Raised,
}

/// A specialization constant, a constant array or struct, or any other constant that the module names.
#[derive(Clone, Debug)]
pub struct Constant {
    pub source_name: String,
    /// The name in generated code, set by `names::assign`.
    pub name: String,
    pub spec_id: Option<u32>,
    /// It is only there for tests, and code has the value itself. Aliases come after all other constants.
    pub is_alias: bool,
    /// Made of `Literal`, `Zero`, `Construct` and earlier constants. It has no cooperative matrix.
    pub value: Expr,
}

impl Constant {
    pub fn is_public(&self) -> bool {
        self.spec_id.is_some() || !self.source_name.is_empty()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    /// An index into `Module::sources`, if there is a `line`.
    pub file: u32,
    /// From 1; 0 if the module doesn't say.
    pub line: u32,
    /// The instruction's offset in the module, in words.
    pub word: u32,
    /// Only an operation's own location has any.
    pub facts: SiteFacts,
}

impl Location {
    /// The file and the line, if known.
    pub fn source_line(self) -> Option<(u32, u32)> {
        (self.line != 0).then_some((self.file, self.line))
    }

    /// Without what a fault doesn't show, so that the operations of one line share a site.
    pub fn as_site(self) -> Location {
        if self.line == 0 { self } else { Location { word: 0, ..self } }
    }

    /// `water.frag:21`, or `word 418`.
    pub fn describe(self, sources: &[SourceFile]) -> String {
        match self.source_line() {
            Some((file, line)) => format!("{}:{line}", sources[file as usize].label),
            None => format!("word {}", self.word),
        }
    }
}
