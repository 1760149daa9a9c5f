//! One module for each topic, with its fixtures in `shaders/<topic>/`. They share one binary,
//! because linking is slow.

mod checks;
mod extensions;
mod images;
mod language;
mod memory;
mod names;
mod stages;
mod together;
