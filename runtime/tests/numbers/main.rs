//! Tests of the built-in functions, through the public API.

mod bits;
mod close;
mod elementary;
mod exact;
mod linear;
