//! Finding races: two accesses by different invocations, one a write, that nothing orders.
//!
//! Atomics never take part. A write that leaves initialised memory unchanged conflicts only with
//! writes that change it.

pub(crate) mod buffers;
mod clock;
mod history;
mod shadow;

pub(crate) use clock::Clock;
pub(crate) use shadow::{Problem, Shadow};
