//! Runs compute shaders, draws and ray-tracing pipelines on a Vulkan driver, for tests and benchmarks to compare with.
//!
//! The loader finds the drivers; `VK_ICD_FILENAMES` names others. Callers keep to Vulkan's valid
//! usage: a valid module, descriptors that fit it, and formats that the driver supports.

// Every Vulkan call is unsafe, and for one reason: its handles must be alive and its structures
// valid. `Driver` and `Job` own all their handles, and a `Job` borrows its `Driver`.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod acceleration;
mod driver;
mod job;
mod ray_pipeline;
mod render;
mod resources;

pub use acceleration::{Placement, Primitives};
pub use ash::vk;
pub use driver::Driver;
pub use job::{Job, Program, Slot};
pub use ray_pipeline::{RayShaders, Record};
pub use render::{Color, Drawing};
pub use resources::{Descriptor, SamplerInfo, Texture};

/// What went wrong in the loader or the driver.
pub type Error = Box<dyn std::error::Error>;
