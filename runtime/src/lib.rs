//! Test and debug SPIR-V shaders as plain Rust, without a GPU.

#![debugger_visualizer(gdb_script_file = "../debugger/shader_gdb.py")]

pub mod bits;
pub mod math;

mod check;
pub use check::{Check, Fault, InvocationId, Options, Printout, capture_printf, catch, coverage_lcov};

mod exec;
pub use exec::{Frame, Mesh, Strip, Task};

mod memory;

#[cfg(feature = "lanes")]
mod lanes;
pub use memory::{Buffer, Resource};

#[cfg(feature = "macro")]
mod include;

mod repeat;
mod test_stack;
mod version;

mod image;
pub use image::public::*;

#[cfg(feature = "foreign")]
#[doc(hidden)]
pub mod foreign;

/// Everything that a test of a shader usually needs.
pub mod prelude {
    pub use crate::assert_close;
    pub use crate::image::public::*;
    pub use crate::math::*;
    pub use crate::{Buffer, Check, Fault, Frame, InvocationId, Options, capture_printf, catch};
}

/// What generated code calls. It is not for users.
#[doc(hidden)]
pub mod generated {
    pub use std::prelude::rust_2024::{AsRef, Box, Clone, Default, Fn, Into, Option, Sync, Vec};
    pub use std::rc::Rc;
    pub use std::sync::LazyLock;

    #[cfg(feature = "macro")]
    pub use shader_macros::{place, translate};

    pub use crate::__repeat as repeat;
    pub use crate::__requires_runtime_version as requires_runtime_version;
    pub use crate::__requires_test_stack as requires_test_stack;
    pub use crate::bits::*;
    pub use crate::check::support::*;
    pub use crate::exec::support::*;
    pub use crate::image::support::*;
    #[cfg(feature = "lanes")]
    pub use crate::lanes::support as lanes;
    pub use crate::math::{close::Tolerance, *};
    pub use crate::memory::support::*;
    pub use crate::test_stack::raise_stack_size;
    pub use crate::version::require_version;
}
