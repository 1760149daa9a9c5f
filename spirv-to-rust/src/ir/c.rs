//! What `passes::c` decides for the C target, beside the module itself.

use super::{Expr, Id, Label, Local};
use std::collections::{HashMap, HashSet};

#[derive(Debug)]
pub struct CPlan {
    /// Whether the code calls the runtime's static library.
    pub needs_library: bool,
    /// If buffers are watched for races, the size of their smallest scalar.
    pub buffer_granule: Option<u32>,
    pub watches_images: bool,
    /// The value of each constant, by index. None names another constant, which C doesn't allow.
    pub constants: Vec<Expr>,
    /// For each function, by index.
    pub frames: Vec<CFrame>,
    /// For each interface, whether its `Invocation` is a thread's static, since it is too large for the stack.
    pub static_invocations: Vec<bool>,
}

#[derive(Debug, Default)]
pub struct CFrame {
    /// A generous estimate of the stack that a call needs without optimisation, its callees included.
    pub stack_bytes: u64,
    /// The locals that are a thread's statics, since they are too large for the stack.
    pub static_locals: HashSet<Id<Local>>,
    /// The loops that become a `for`.
    pub for_loops: HashMap<Label, ForLoop>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ForLoop {
    /// How many assignments move from the end of the body into the head.
    pub steps: usize,
    /// Whether the `let` just before the loop moves into the head too.
    pub declares_counter: bool,
}
