//! One module for each topic. They share one binary, because linking is slow.

mod host;
mod tables;
mod wesl;
mod wgsl;
