//! Finding data races: two accesses by different invocations, at least one a write, of which neither
//! happens before the other (Vulkan memory model, "Data Race").
//!
//! A [`Clock`] says which accesses are ordered. *Shadow memory* keeps the recent accesses to each word,
//! to compare with the next. `memory` and `image` report each access here, so this folder never sees the bytes.

mod clock;
pub(crate) mod detector;
mod happens_before;
mod history;
mod resources;
#[doc(hidden)]
mod semantics;
mod sites;
mod vector_clock;
mod workgroup;

pub(crate) use clock::Clock;
pub(crate) use detector::Detector;
pub(crate) use history::{Conflict, Kind};
pub(crate) use semantics::{Class, MemoryScope, Semantics};
pub(crate) use workgroup::{Problem, WorkgroupShadow};

/// What generated code calls.
pub(crate) mod support {
    pub use super::detector::{fence, memory_barrier};
    pub use super::semantics::{MemoryScope, Semantics};
}
