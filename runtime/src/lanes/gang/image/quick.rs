//! The commonest samples and gathers, each in one piece of code for a constant codec and a view without a swizzle. They
//! give `None` for anything else.

use super::super::value::{Lanes, Mask, Varied};
use super::address::{axis_nearest, in_layer};
use super::detail::is_magnified;
use super::filter::LaneSampling;
use super::sample::vectorizable;
use super::{Color, Int, LaneLookup, Levels, each_component};
use crate::image::codec::{Codec, Numeric};
use crate::image::common::Common;
use crate::image::filter::Sampling;
use crate::image::{Filter, ImageDim, Reduction};

/// A linear sample inside a 2D image of RGBA8 that has one level and no layers.
#[inline(always)]
pub(super) fn sample_of_plain_bytes(lookup: &LaneLookup) -> Option<Color> {
    let (scalar, at) = (lookup.scalar.sampling_without_fault()?, lookup.at.as_ref()?);
    let Sampling { view, sampler, unnormalized, .. } = scalar;
    let is_plain = (view.derived.plain == Some(Common::Unorm8x4))
        & (view.shape.levels == 1)
        & ((sampler.min, sampler.mag, sampler.max_anisotropy) == (Filter::Linear, Filter::Linear, 1.0))
        & (sampler.reduction == Reduction::WeightedAverage)
        & !(unnormalized | view.store.is_sparse() | lookup.compares() | lookup.scalar.has_slices());
    if !is_plain {
        return None;
    }
    let sampling = LaneSampling { scalar: &scalar, lookup, fallback: Mask::zero() };
    let (square, weights) =
        sampling.square_inside(at.xy(), view.shape.extent, Int::spread(&(view.levels[0].first as i32)), true)?;
    sampling.blend_finite(&const { Common::Unorm8x4.codec() }, &square, view.shape.extent, weights)
}

/// Where the lanes of a sample all read one level.
#[derive(Clone, Copy)]
pub(super) struct InLevel<'a> {
    pub(super) at: &'a Color,
    pub(super) level: usize,
    pub(super) filter: Filter,
}

/// A nearest sample in two dimensions, or a linear one that touches no edge. Without a `place` it is the whole of the
/// lookup, which must then need the first level alone.
#[inline(always)]
pub(super) fn sample(lookup: &LaneLookup, place: Option<&InLevel>, codec: &Codec) -> Option<Color> {
    let (scalar, at) = vectorizable(lookup).filter(|_| is_float(codec))?;
    let Sampling { view, sampler, .. } = scalar;
    let has_one_way = view.shape.levels == 1 && sampler.min == sampler.mag;
    let InLevel { at, level, filter } = match place {
        Some(place) => *place,
        None if sampler.max_anisotropy == 1.0 && (has_one_way || is_magnified(&scalar, lookup)) => {
            InLevel { at, level: 0, filter: sampler.mag }
        }
        None => return None,
    };
    let (sampling, levels) =
        (LaneSampling { scalar: &scalar, lookup, fallback: Mask::zero() }, Levels::of(view, level));
    let extent @ [width, height, _] = view.levels[level].extent;
    match (filter, view.shape.dim) {
        (Filter::Linear, dim @ (ImageDim::D2 | ImageDim::Cube)) => {
            let (at, first) = in_layer(&scalar, at, &levels);
            let (square, weights) = sampling.square_inside(at.xy(), extent, first, dim == ImageDim::D2)?;
            sampling.blend_finite(codec, &square, extent, weights)
        }
        (Filter::Linear, ImageDim::D3) => {
            let (square, weights) = sampling.cube_inside(at.xyz(), extent, levels.first)?;
            sampling.blend_finite(codec, &square, extent, weights)
        }
        (Filter::Nearest, ImageDim::D2) => {
            let (x, x_is_right) = axis_nearest(&scalar, 0, at.x, width);
            let (y, y_is_right) = axis_nearest(&scalar, 1, at.y, height);
            if (lookup.active & !(x_is_right & y_is_right)).any() {
                return None;
            }
            // The loads confine the numbers of the inactive lanes.
            let number = in_layer(&scalar, at, &levels).1 + x + y * width as i32;
            let (texel, mut color) = (sampling.texel(codec, Lanes(number.0)), Color::zero());
            each_component!(component => {
                if lookup.wanted >> component & 1 != 0 {
                    [color[component]] = sampling.component(codec, &texel, component, false);
                }
            });
            Some(color)
        }
        _ => None,
    }
}

/// A gather in two dimensions that touches no edge.
#[inline(always)]
pub(super) fn gather(lookup: &LaneLookup, codec: &Codec) -> Option<Color> {
    let (scalar, at) = vectorizable(lookup).filter(|_| is_float(codec))?;
    let sampling = LaneSampling { scalar: &scalar, lookup, fallback: Mask::zero() };
    if !sampling.is_plain_gather() {
        return None;
    }
    let first = in_layer(&scalar, at, &Levels::of(scalar.view, 0)).1;
    let texels =
        sampling.square_inside(at.xy(), scalar.view.shape.extent, first, true)?.0.load(scalar.view, codec, None);
    each_component!(component => {
        if (scalar.operands.component & 3) as usize == component {
            let [top_left, top_right, bottom_left, bottom_right] = sampling.component(codec, &texels, component, false);
            return Some(Color::new(bottom_left, bottom_right, top_right, top_left));
        }
    });
    None
}

/// Integers are never sampled in lanes, so their codecs need no code here.
#[inline(always)]
fn is_float(codec: &Codec) -> bool {
    !matches!(codec.numeric, Numeric::Uint | Numeric::Sint)
}
