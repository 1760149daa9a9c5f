//! Faults, the checks that raise them, and the options that switch the checks.

mod coverage;
pub(crate) mod current;
pub(crate) mod fault;
mod format;
pub(crate) mod index;
mod kind;
mod options;
pub(crate) mod printf;
mod site;

pub use coverage::coverage_lcov;
pub use current::InvocationId;
pub use fault::{Fault, catch};
pub use kind::Check;
pub use options::Options;
pub use printf::{Printout, capture_printf};
pub use site::{Site, Source};

pub(crate) use fault::{raise, report};

/// What generated code calls.
pub(crate) mod support {
    pub use super::coverage::{Coverage, Origin};
    pub use super::fault::{raise, report};
    pub use super::index::{ArrayIndex, boxed, boxed_from, element, index, repeat};
    pub use super::options::{loop_limit, require_checks};
    pub use super::printf::{Printed, debug_printf};
    pub use super::{Check, Options, Site, Source};
    pub use crate::__source as source;
}
