//! Faults, the checks that raise them, and the options that switch the checks.

pub(crate) mod allow;
pub(crate) mod calls;
pub(crate) mod collect;
mod coverage;
pub(crate) mod current;
pub(crate) mod device;
pub(crate) mod fault;
mod format;
pub(crate) mod index;
mod kind;
mod numbers;
#[doc(hidden)]
mod operation;
pub(crate) mod options;
pub(crate) mod printf;
mod site;
pub(crate) mod trace;

pub use calls::Caller;
pub use collect::collect_faults;
pub use coverage::coverage_lcov;
pub use current::{InvocationId, PrimitiveId};
pub use fault::{Fault, catch};
pub use kind::Check;
pub use options::Options;
pub use printf::{Printout, capture_printf};
pub use site::{Site, Source};
pub use trace::{Trace, trace};

pub(crate) use fault::{raise, report};

/// Whether runs must stay on this thread, which keeps the faults that are collected, the device that is tried
/// and the trace.
pub(crate) fn needs_one_thread() -> bool {
    collect::is_collecting() || device::is_tried() || trace::is_tracing()
}

/// What generated code calls.
pub(crate) mod support {
    pub use super::allow::Outline;
    pub use super::calls::called_at;
    pub use super::coverage::{Coverage, Origin};
    pub use super::fault::{raise, report};
    pub use super::index::{ArrayIndex, boxed, boxed_from, element, index, repeat};
    pub use super::numbers::Numbers;
    pub use super::operation::{Approximation, Operation, device_fuses, flushed};
    pub use super::options::{loop_limit, require_checks};
    pub use super::printf::{Printed, debug_printf};
    pub use super::trace::TracedLine;
    pub use super::{Check, Options, Site, Source};
    pub use crate::__source as source;
}
