//! The static library that shaders translated to C link, so that the sampler and the scheduler
//! exist once.
//!
//! The support header declares every function here, and `abi` has the types that they take.
//! Nothing unwinds into C: each function turns a panic into a status.

// Every function is called from C, and is unsafe for one reason: its pointers must be as the header
// declares them, which is alive, aligned, and null only where it says so.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

#[cfg_attr(not(feature = "ray-tracing"), allow(dead_code, reason = "it has all the headers' types"))]
mod abi;
mod exchange;
mod handles;
mod lookup;
mod matrices;
#[cfg(feature = "ray-tracing")]
mod queries;
mod races;
mod run;
#[cfg(feature = "ray-tracing")]
mod scenes;
mod statics;
mod status;
