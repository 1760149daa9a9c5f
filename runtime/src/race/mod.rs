//! Finding data races: two accesses by different invocations, at least one a write, of which neither
//! happens before the other.
//!
//! A [`Clock`] says which accesses are ordered. *Shadow memory* keeps the recent accesses to each word,
//! to compare with the next. `memory` reports each access here, so this folder never sees the bytes.
//!
//! An atomic never races. A *silent store*, which leaves initialised memory as it was, races only with
//! stores that change it.

mod buffers;
mod clock;
mod history;
mod workgroup;

pub(crate) use buffers::BufferShadow;
pub(crate) use clock::Clock;
pub(crate) use history::Conflict;
pub(crate) use workgroup::{Problem, WorkgroupShadow};
