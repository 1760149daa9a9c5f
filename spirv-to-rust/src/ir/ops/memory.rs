//! Operations on bytes: buffers, workgroup memory and device addresses.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryOp {
    Load,
    /// Takes the value.
    Store,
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
            MemoryOp::Load => Some(Access::Read),
            MemoryOp::Store => Some(Access::Write),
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
