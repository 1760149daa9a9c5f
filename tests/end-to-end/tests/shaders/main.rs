//! One module for each topic, with its fixtures in `shaders/<topic>/`. They share one binary,
//! because linking is slow.

mod checks;
mod discard;
mod drawing;
mod extensions;
mod float_modes;
mod images;
mod language;
mod matrices;
mod memory;
mod names;
mod portable;
mod rays;
mod sizes;
mod specialization;
mod stages;
mod together;
mod trace;

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The message with which `body` panics.
#[track_caller]
fn panic_of<T>(body: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(body)).err().expect("it should panic").downcast().unwrap()
}
