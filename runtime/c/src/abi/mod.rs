//! The Rust side of every type that the library shares with C.
//!
//! The C side is in spirv-to-rust/src/emit/c/support. The tests here read those headers, and fail if the
//! two sides differ in an enumerator, in a struct's layout or in a function's parameters.

mod enums;
mod fields;
mod structs;
#[cfg(test)]
mod tests;

pub use enums::*;
pub use fields::*;
pub use structs::*;
