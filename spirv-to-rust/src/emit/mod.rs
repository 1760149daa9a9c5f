//! The emitters, which print what the passes have decided.

#[cfg(feature = "c")]
pub mod c;
pub mod code;
pub mod listing;
pub mod rust;
