//! The level of detail.

use super::super::simd;
use super::super::value::{Lanes, Mask, Varied};
use super::address::Face;
use super::{Color, LaneLookup, Real, real};
use crate::image::filter::Sampling;
use crate::image::lod::MAX_BIAS;
use crate::image::{Filter, ImageDim};
use crate::math::{Vector2, Vector3, clamp, dot, greater_than, less_than_equal, max, trunc};

/// Whether every active lane of a sample surely has a level of detail of at most zero. It avoids the
/// logarithm, and may answer `false` when in doubt.
#[inline(always)]
pub(super) fn is_magnified(sampling: &Sampling, lookup: &LaneLookup) -> bool {
    let Sampling { view, sampler, operands, .. } = *sampling;
    let is_raised = operands.bias + sampler.lod_bias > 0.0 || operands.min_lod > 0.0 || sampler.min_lod > 0.0;
    if is_raised || lookup.lod.is_some() || lookup.bias.is_some() || lookup.min_lod.is_some() {
        return false;
    }
    let Some([dx, dy]) = &lookup.gradients else { return operands.lod <= 0.0 };
    if view.shape.dim != ImageDim::D2 {
        return false;
    }
    let size = Vector2::new(real(view.shape.extent[0] as f32), real(view.shape.extent[1] as f32));
    let (x, y) = (dx.xy() * size, dy.xy() * size);
    !(lookup.active & !(less_than_equal(dot(x, x), real(1.0)) & less_than_equal(dot(y, y), real(1.0)))).any()
}

#[inline(always)]
pub(super) fn squared_scale(sampling: &Sampling, at: &Color, step: &Color) -> Real {
    let shape = &sampling.view.shape;
    let mut step = step.xyz();
    if let ImageDim::Cube = shape.dim {
        let face = Face::of(at.xyz());
        let (point, change) = (face.project(at.xyz()), face.project(step));
        step = ((change.xy() - point.xy() / point.z * change.z) * real(0.5) / point.z).extend(Real::zero());
    }
    let [width, height, depth] = shape.extent;
    let scaled = step * Vector3::new(real(width as f32), real(height as f32), real(depth as f32));
    dot(scaled, scaled)
}

/// For a level of detail before its bias: the first level, the weight of the next, and the lanes that minify.
#[inline(always)]
pub(super) fn choose_levels(sampling: &Sampling, lookup: &LaneLookup, base: Real) -> (Lanes<u32>, Real, Mask) {
    let Sampling { view, sampler, operands, .. } = *sampling;
    let bias = clamp(lookup.bias.unwrap_or(real(operands.bias)) + sampler.lod_bias, real(-MAX_BIAS), real(MAX_BIAS));
    let least = max(lookup.min_lod.unwrap_or(real(operands.min_lod)), real(sampler.min_lod));
    let lod = clamp(base + bias, least, real(sampler.max_lod));
    let level = clamp(lod, Real::zero(), real((view.shape.levels - 1) as f32));
    let (mut below, mut weight) = (trunc(level), level - trunc(level));
    if let Filter::Nearest = sampler.mip {
        (below, weight) = (greater_than(weight, real(0.5)).choose(below + 1.0, below), Real::zero());
    }
    (Lanes(simd::f32_to_i32(below.0)), weight, greater_than(lod, Real::zero()))
}
