//! All that a gang does, for the instruction set of the module that includes this one.
//!
//! Generated lanes code reads like the scalar code. A value that differs between invocations has
//! the type [`Varying<T>`](value::Varying), for which `math`'s operators and functions work as they
//! are, since they are written over a few primitive operations that `integers` and `floats` supply.
//! Control flow becomes masks. `memory`, `image` and `group_ops` take the mask of the active lanes.
//!
//! On x86-64, only a function with `#[target_feature]` is compiled with the instruction set, along with all that is
//! inlined into it. So everything here is either `#[inline(always)]` or goes through [`simd::outlined`],
//! which has that attribute. A function that does neither still works, but runs some thirty times slower.

mod attendance;
mod bits;
mod convert;
mod draw;
mod elements;
mod floats;
mod folds;
mod group_ops;
mod ids;
mod image;
mod integers;
mod memory;
mod operators;
mod outline;
mod packing;
mod render;
mod run;
mod scheduler;
mod state;
#[cfg(test)]
mod tests;
mod tile;
mod value;

use super::simd;

/// What generated code calls.
pub mod support {
    pub use super::convert::bitcast;
    pub use super::draw::shade_fragments;
    pub use super::floats::inlined::*;
    pub use super::memory::{LaneMemory, Once, Shared, Workgroup, each, same};
    pub use super::outline::*;
    pub use super::packing::*;
    pub use super::render::render;
    pub use super::run::{Gangs, dispatch};
    pub use super::simd::vectorized;
    pub use super::state::State;
    pub use super::tile::Tile;
    pub use super::value::{Mask, Uniform, Varied, Varying, splat, zero};
}
