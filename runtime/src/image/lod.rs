//! Vulkan's "Scale Factor Operation, LOD Operation and Image Level(s) Selection".

use super::lookup::Operands;
use super::sampler::SamplerState;
use super::view::View;
use super::{Filter, ImageDim, cube};
use crate::math::log2;

/// `maxSamplerLodBias`, as most devices have it.
pub(crate) const MAX_BIAS: f32 = 16.0;

/// The level of detail of one lookup.
#[derive(Clone, Copy)]
pub(crate) struct LevelOfDetail {
    /// λ′: with the biases, but not clamped.
    pub(crate) unclamped: f32,
    /// λ. Above zero, the image is minified.
    pub(crate) lod: f32,
    /// The level to read, with the weight of the next one as its fraction.
    pub(crate) level: f32,
    /// How many samples lie along the pixel's longer axis.
    pub(crate) taps: u32,
    /// Whether that axis is y.
    pub(crate) along_y: bool,
}

impl LevelOfDetail {
    pub(crate) const BASE: LevelOfDetail =
        LevelOfDetail { unclamped: 0.0, lod: 0.0, level: 0.0, taps: 1, along_y: false };

    #[inline]
    pub(crate) fn new(view: &View, sampler: &SamplerState, operands: &Operands) -> LevelOfDetail {
        let mut detail = LevelOfDetail::BASE;
        let mut base = operands.lod;
        if operands.has_gradients {
            let x = scale_factor(view, operands.at, operands.dx);
            let y = scale_factor(view, operands.at, operands.dy);
            detail.along_y = x <= y;
            let (short, long) = if detail.along_y { (x, y) } else { (y, x) };
            let ratio = if long > 0.0 { at_most(long / short, sampler.max_anisotropy) } else { 1.0 };
            detail.taps = ratio.ceil() as u32;
            base = log2(long / ratio);
        }
        let bias = at_most(at_least(sampler.lod_bias + operands.bias, -MAX_BIAS), MAX_BIAS);
        detail.unclamped = base + bias;
        let floor = at_least(operands.min_lod, sampler.min_lod);
        detail.lod = at_most(at_least(detail.unclamped, floor), sampler.max_lod);
        detail.level = at_most(at_least(detail.lod, 0.0), (view.shape.levels - 1) as f32);
        if let Filter::Nearest = sampler.mip {
            let below = detail.level as u32 as f32;
            detail.level = if detail.level - below > 0.5 { below + 1.0 } else { below };
        }
        detail
    }
}

/// The length, in texels of the first level, of one pixel's step.
fn scale_factor(view: &View, at: [f32; 4], step: [f32; 3]) -> f32 {
    let [ds, dt, dr] = match view.shape.dim {
        ImageDim::Cube => cube::derivative([at[0], at[1], at[2]], step),
        _ => step,
    };
    let [width, height, depth] = view.shape.extent;
    let (du, dv, dw) = (ds * width as f32, dt * height as f32, dr * depth as f32);
    (du * du + dv * dv + dw * dw).sqrt()
}

/// NaN gives the limit.
#[inline(always)]
fn at_least(value: f32, limit: f32) -> f32 {
    if value > limit { value } else { limit }
}

/// NaN gives the limit.
#[inline(always)]
fn at_most(value: f32, limit: f32) -> f32 {
    if value < limit { value } else { limit }
}
