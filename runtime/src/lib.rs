//! Test and debug SPIR-V shaders as plain Rust, without a GPU.

#![debugger_visualizer(gdb_script_file = "../debugger/shader_gdb.py")]

// The modules, from the lowest layer to the highest. Each uses only those that come before it here, and by
// their own paths, not through the re-exports below. tests/layers.rs enforces that.

mod direct;

pub mod math;

pub mod bits;

mod scramble;

// Faults, options, and which invocation is running.
mod check;

// Fibers, and sharing work among threads.
mod threads;

// The data race detector.
mod race;

// Buffers and workgroup memory.
mod memory;

// Images and samplers. Other kinds of resource belong beside it.
mod image;

// Acceleration structures and ray queries.
#[cfg(feature = "ray-tracing")]
mod acceleration;

// Binding resources of every kind by set and binding.
mod bind;

// Running one shader stage in scalar code. What combines several stages belongs after it.
mod exec;

pub mod cooperative;

pub mod draw;

#[cfg(feature = "ray-tracing")]
pub mod rays;

// Running a compute or fragment shader in SIMD lanes.
#[cfg(feature = "lanes")]
mod lanes;

// What the static library for C, in c/, builds on.
#[cfg(feature = "foreign")]
#[doc(hidden)]
pub mod foreign;

// Running a test on many devices.
mod portable;

// What only the debugger scripts read.
mod debugger;

// Macros that expand in users' crates.
#[cfg(feature = "macro")]
mod include;
mod repeat;
mod test_stack;
mod version;

pub use bind::Resource;
pub use check::{
    Caller, Check, Fault, InvocationId, Options, PrimitiveId, Printout, Trace, capture_printf, catch, collect_faults,
    coverage_lcov, trace,
};
pub use exec::{ComputeShader, Frame, Mesh, Strip, Task};
pub use image::public::*;
pub use memory::Buffer;
pub use portable::assert_portable;

/// The floats of machine learning: bfloat16, and the two of 8 bits.
///
/// A shader stores and converts them, and takes their dot products and matrix products. A conversion rounds to
/// the nearest value, for `bf16` by way of `f32`.
///
/// ```
/// use shader_runtime::math::convert;
/// use shader_runtime::small_floats::*;
///
/// assert_eq!(f8e4m3::from_f32(0.3).to_f32(), 0.3125);
/// assert_eq!(convert::<bf16>(257), bf16::from_f32(256.0));
/// ```
pub mod small_floats {
    pub use crate::math::small_floats::*;
}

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
    pub use std::prelude::rust_2024::{AsRef, Box, Clone, Default, Fn, Into, Option, Sized, Sync, Vec};
    pub use std::rc::Rc;
    pub use std::sync::LazyLock;

    #[cfg(feature = "macro")]
    pub use shader_macros::{place, translate};

    pub use crate::__compared as compared;
    pub use crate::__repeat as repeat;
    pub use crate::__requires_ray_tracing as requires_ray_tracing;
    pub use crate::__requires_runtime_version as requires_runtime_version;
    pub use crate::__requires_test_stack as requires_test_stack;
    #[cfg(feature = "ray-tracing")]
    pub use crate::acceleration::support::*;
    pub use crate::bind::support::*;
    pub use crate::bits::*;
    pub use crate::check::support::*;
    pub use crate::cooperative::support::*;
    pub use crate::debugger::Description;
    pub use crate::draw::support::*;
    pub use crate::exec::support::*;
    pub use crate::image::support::*;
    #[cfg(feature = "lanes")]
    pub use crate::lanes::support as lanes;
    pub use crate::math::close::{Compared, Floats, Shape, Structs, Tolerance};
    pub use crate::math::float_modes::*;
    pub use crate::math::small_floats::*;
    pub use crate::math::*;
    pub use crate::memory::support::*;
    pub use crate::race::support::*;
    #[cfg(feature = "ray-tracing")]
    pub use crate::rays::support::*;
    pub use crate::test_stack::raise_stack_size;
    pub use crate::threads::support::*;
    pub use crate::version::require_version;
}
