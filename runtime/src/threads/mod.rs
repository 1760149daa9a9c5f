//! Threads, and fibers within a thread. Nothing here knows what a workgroup or a shader stage is.

pub(crate) mod fiber;
pub(crate) mod jobs;
mod results;
mod stacks;

pub(crate) use results::Results;
pub(crate) use stacks::StackSize;

/// What generated code calls.
pub(crate) mod support {
    pub use super::jobs::cancellation_point;
}
