//! One structured, typed IR, with no phi in it. Only `lanes` and `c` belong to one target.
//!
//! Lowering settles what SPIR-V leaves to each opcode, so that emitters only print:
//! - Operands have exactly the types that an operation needs. Signedness is in the type.
//! - There are no pointers. Variables are reached through places (see [`Expr::root`]), bytes
//!   through a [`Path`], and what is chosen at run time through a `u64` address.
//! - Only scalars and vectors are loaded from bytes or stored to them.
//! - Control flow is a tree. Every jump leaves or repeats a labeled statement around it.
//!
//! [`Phase`] says what else holds after which passes, and [`ops`] has the tables of operations.

mod arena;
mod build;
#[cfg(feature = "c")]
mod c;
mod check;
mod cooperative;
mod effects;
mod expr;
mod float;
mod function;
mod interface;
mod lanes;
mod layout;
mod module;
mod ops;
mod ports;
mod rays;
mod stmt;
mod types;

pub use arena::{Arena, Id};
#[cfg(feature = "c")]
pub use c::*;
pub use check::*;
pub use cooperative::*;
pub use effects::*;
pub use expr::*;
pub use float::*;
pub use function::*;
pub use interface::*;
pub use lanes::*;
pub use layout::*;
pub use module::*;
pub use ops::*;
pub use ports::*;
pub use rays::*;
pub use stmt::*;
pub use types::*;
