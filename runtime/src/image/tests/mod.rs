#[cfg(feature = "image")]
mod files;
mod formats;
mod mistakes;
mod sampling;
mod views;

use super::lookup::{ImageUse, Lookup};
use super::*;
use crate::check::{Site, Source};
use crate::math::*;

const SITE: &Site = &Site::line(&Source::new("test.frag", &[]), 7);

/// Starts an instruction on a variable that fits the image.
fn lookup(texture: &SampledImage) -> Lookup<'_> {
    let view = texture.image.view();
    let Shape { dim, arrayed, samples, .. } = view.shape;
    let usage = ImageUse::new("tex", Some((0, 1)), dim, arrayed, samples > 1, view.codec.kind());
    texture.lookup(Box::leak(Box::new(usage)), SITE)
}

/// Red is x + 10 y + 100 z + 1000 layer + 10000 level.
fn numbered(shape: impl Into<Shape>) -> Image {
    Image::from_positions(shape, Format::R32Sfloat, |at| {
        (at.x + 10 * at.y + 100 * at.z + 1000 * at.layer + 10000 * at.level) as f32
    })
}

/// Seeded words.
fn noise(mut state: u32) -> impl FnMut() -> u32 {
    move || {
        state = state.wrapping_mul(747796405).wrapping_add(2891336453);
        (state ^ state >> 15).wrapping_mul(277803737) ^ state >> 22
    }
}
