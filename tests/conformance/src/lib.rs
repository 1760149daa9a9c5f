//! Cases: a SPIR-V module, its inputs, and the outputs that Vulkan drivers gave.
//!
//! [`case`] reads one, [`Resources`] makes its buffers and images and checks them after a run, and
//! [`harness`] is the rest of the programs that the runner generates. [`bench`](mod@bench) times cases.

pub mod bench;
#[cfg(feature = "runner")]
pub mod c;
pub mod case;
mod compare;
#[cfg(feature = "runner")]
pub mod driver;
pub mod harness;
#[cfg(feature = "runner")]
pub mod process;
mod resources;
#[cfg(feature = "runner")]
pub mod rustc;

pub use case::Case;
pub use compare::compare;
pub use resources::{BlockSize, Bound, Resources};

/// Why a case failed, in a line.
pub type Result<T = ()> = std::result::Result<T, String>;
