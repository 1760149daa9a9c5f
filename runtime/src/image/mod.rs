//! Images and samplers, by the Vulkan specification's chapter "Image Operations".
//!
//! A [`lookup`] checks the binding, [`lod`] picks levels, [`filter`] finds and blends texels with
//! [`address`] and [`cube`], and [`codec`] decodes the words of the [`store`]. None of it is generic,
//! so it is compiled once, not for each shader.

pub(crate) mod address;
pub(crate) mod blocks;
pub(crate) mod codec;
#[cfg(feature = "lanes")]
pub(crate) mod common;
mod cube;
#[cfg(feature = "image")]
mod files;
pub(crate) mod filter;
mod format;
#[cfg(feature = "image")]
mod golden;
mod handle;
pub(crate) mod lod;
pub(crate) mod lookup;
mod mips;
pub(crate) mod sampler;
mod shape;
pub(crate) mod srgb;
pub(crate) mod store;
#[cfg(test)]
mod tests;
mod texel;
pub(crate) mod view;
mod views;

use std::fmt;

pub(crate) use lookup::TexelKind;
pub use public::*;
pub(crate) use shape::ImageDim;

/// What users see.
pub(crate) mod public {
    pub use super::ImageError;
    pub use super::format::Format;
    #[cfg(feature = "image")]
    pub use super::golden::assert_golden;
    pub use super::handle::Image;
    pub use super::sampler::{AddressMode, BorderColor, CompareOp, Filter, Reduction, SampledImage, Sampler};
    pub use super::shape::{Position, Shape};
    pub use super::texel::Texel;
    pub use super::view::Swizzle;
}

/// What generated code calls.
pub(crate) mod support {
    pub use super::lookup::{ImageUse, Lookup, Operands, TexelKind};
    pub use super::shape::ImageDim;
    pub use super::{Image, SampledImage, Sampler};
}

/// Why an image couldn't be made, read or written.
#[derive(Clone, PartialEq, Eq)]
pub struct ImageError(String);

impl ImageError {
    fn new(message: String) -> Self {
        Self(message)
    }
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same text as `Display`, so that `unwrap()` reads well.
impl fmt::Debug for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ImageError {}
