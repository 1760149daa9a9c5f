//! Acceleration structures, and the way of a ray through them (Vulkan, "Ray Traversal").
//!
//! Ray queries and pipelines share one [`traversal::Traversal`], which stops at each candidate that a shader
//! has to decide about.

mod address;
mod bounds;
mod bvh;
mod clustering;
pub(crate) mod geometry;
pub(crate) mod instance;
pub(crate) mod query;
pub(crate) mod ray;
pub(crate) mod structure;
#[cfg(test)]
mod tests;
pub(crate) mod traversal;
mod triangle;

/// What generated code calls.
pub(crate) mod support {
    pub use super::address::acceleration_structure_at;
    pub use super::query::{Intersection, RayQuery};
    pub use super::structure::AccelerationStructure;
}
