//! Operations on bytes: buffers, workgroup memory and device addresses.

use crate::ir::MatrixLines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryOp {
    Load,
    /// Takes the value.
    Store,
    /// Takes the stride, a `u32`. The path leads to the first element, and its last index is into the array that
    /// the matrix lies in. The result may not be whole: see `GroupKind::MatrixComplete`.
    LoadMatrix(MatrixLines),
    /// Takes the stride and the matrix, and writes the elements that the invocation holds.
    StoreMatrix(MatrixLines),
    /// Takes the value (which `Atomic::Load` ignores), and gives the old one.
    Atomic(Atomic),
    /// Takes the expected value and the new one, and gives the old one.
    CompareExchange,
    /// How many whole elements lie between the path and the end of the memory, as a `u32`.
    ArrayLength {
        stride: u32,
    },
    /// The path's position as a `u64`, unchecked. Writes through a `read_only` one fault.
    Address {
        read_only: bool,
    },
}

impl MemoryOp {
    /// `None` if it only looks at the memory's position or size.
    pub fn access(self) -> Option<Access> {
        match self {
            MemoryOp::Load | MemoryOp::LoadMatrix(_) => Some(Access::Read),
            MemoryOp::Store | MemoryOp::StoreMatrix(_) => Some(Access::Write),
            MemoryOp::Atomic(_) | MemoryOp::CompareExchange => Some(Access::Atomic),
            MemoryOp::ArrayLength { .. } | MemoryOp::Address { .. } => None,
        }
    }
}

/// What an operation does to memory or texels that shaders can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// Counts as a read and a write, even if it only loads.
    Atomic,
}

impl Access {
    pub fn reads(self) -> bool {
        self != Access::Write
    }

    pub fn writes(self) -> bool {
        self != Access::Read
    }
}

/// Generated code spells these out, so they have the runtime's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Load,
    Exchange,
    Add,
    Sub,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// What a barrier orders, and for whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Semantics {
    pub scope: MemoryScope,
    pub acquires: bool,
    pub releases: bool,
    /// Shared outputs too, since they lie in it.
    pub workgroup_memory: bool,
    pub buffers: bool,
    pub images: bool,
}

impl Semantics {
    /// `acquire`, `release` or `acquire_release`, and the classes of memory, as the runtime names them. `None`
    /// if it orders nothing.
    pub fn words(self) -> Option<(&'static str, impl Iterator<Item = &'static str>)> {
        let order = match (self.acquires, self.releases) {
            (true, true) => "acquire_release",
            (true, false) => "acquire",
            (false, true) => "release",
            (false, false) => return None,
        };
        let classes = [(self.workgroup_memory, "workgroup_memory"), (self.buffers, "buffers"), (self.images, "images")];
        Some((order, classes.into_iter().filter_map(|(is_covered, name)| is_covered.then_some(name))))
    }
}

/// Generated code spells these out, so they have the runtime's names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MemoryScope {
    #[default]
    Subgroup,
    Workgroup,
    Device,
}
