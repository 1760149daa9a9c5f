//! Samples and gathers: which levels they read, and with which filter.

use super::super::simd;
use super::super::value::{Lanes, Mask, Varied};
use super::address::{axis, in_layer};
use super::detail::{choose_levels, squared_scale};
use super::filter::LaneSampling;
use super::quick::InLevel;
use super::{ALL_COMPONENTS, Color, Int, LaneLookup, Levels, Real, codec, is_dense, is_finite, lerp, quick, real};
use crate::image::codec::Codec;
use crate::image::filter::Sampling;
use crate::image::lookup::Lookup;
use crate::image::{Filter, ImageDim, Reduction};
use crate::math::{Vec4, ceil, equal, greater_than, less_than, less_than_equal, log2, min, sqrt};

#[inline(always)]
pub(super) fn sample(lookup: &LaneLookup) -> Color {
    sample_quickly(lookup, None, &mut || sample_anywhere(lookup))
}

#[inline(never)]
fn sample_quickly(lookup: &LaneLookup, place: Option<&InLevel>, otherwise: &mut dyn FnMut() -> Color) -> Color {
    quickly(
        lookup,
        #[inline(always)]
        move |codec| quick::sample(lookup, place, codec),
        otherwise,
    )
}

/// Vulkan: "Texel Gathering".
#[inline(always)]
pub(super) fn gather(lookup: &LaneLookup) -> Color {
    quickly(
        lookup,
        #[inline(always)]
        |codec| quick::gather(lookup, codec),
        &mut || gather_anywhere(lookup),
    )
}

/// The result of `quick`, if the view has a common codec and that gives one.
#[inline(always)]
fn quickly(
    lookup: &LaneLookup,
    quick: impl FnOnce(&Codec) -> Option<Color>,
    otherwise: &mut dyn FnMut() -> Color,
) -> Color {
    let Some(common) = lookup.scalar.view_without_fault().and_then(|view| view.derived.common) else {
        return otherwise();
    };
    codec::with_constant(
        common,
        #[inline(always)]
        move |codec| match quick(codec) {
            Some(color) => color,
            None => otherwise(),
        },
    )
}

#[inline(never)]
fn sample_anywhere(lookup: &LaneLookup) -> Color {
    with_scalar_fallback(
        lookup,
        |lookup| lookup.sample(),
        #[inline(always)]
        |sampling, at| sampling.sample(at),
    )
}

#[inline(never)]
fn gather_anywhere(lookup: &LaneLookup) -> Color {
    with_scalar_fallback(
        lookup,
        |lookup| lookup.gather(),
        #[inline(always)]
        |sampling, at| sampling.gather(at),
    )
}

/// The sample's uniform part and its coordinates, unless it faults or is of a rare kind.
#[inline(always)]
pub(super) fn vectorizable<'a>(lookup: &'a LaneLookup) -> Option<(Sampling<'a>, &'a Color)> {
    let (scalar, at) = (lookup.scalar.sampling_without_fault()?, lookup.at.as_ref()?);
    let fits = is_dense(scalar.view)
        && !scalar.operands.has_gradients
        && scalar.sampler.reduction == Reduction::WeightedAverage
        && !(lookup.compares() && (scalar.sampler.compare.is_none() || scalar.view.codec.is_unorm8()));
    fits.then_some((scalar, at))
}

/// The colours from `in_lanes`, and from `scalar` for the lanes that fall back. That also reports any fault.
#[inline(always)]
fn with_scalar_fallback(
    lookup: &LaneLookup,
    scalar: fn(&Lookup) -> Vec4,
    in_lanes: impl FnOnce(&mut LaneSampling, &Color) -> Color,
) -> Color {
    simd::outlined(
        #[inline(always)]
        move || {
            let (mut color, mut fallback) = (Color::zero(), lookup.active);
            if let Some((scalar, at)) = vectorizable(lookup)
                && codec::decodes(scalar.view)
            {
                let mut sampling = LaneSampling { scalar: &scalar, lookup, fallback: Mask::zero() };
                color = in_lanes(&mut sampling, at);
                // Only the scalar filter handles infinite texels.
                fallback &= sampling.fallback | !is_finite(color);
            }
            lookup.with_fallback(fallback, color, scalar)
        },
    )
}

impl LaneSampling<'_> {
    #[inline(always)]
    fn has_varying_detail(&self) -> bool {
        let LaneLookup { gradients, lod, bias, min_lod, .. } = self.lookup;
        (gradients.is_some() || lod.is_some() || bias.is_some() || min_lod.is_some()) && !self.scalar.unnormalized
    }

    #[inline(always)]
    fn sample(&mut self, at: &Color) -> Color {
        let Sampling { view, sampler, .. } = *self.scalar;
        // With one level and one filter, the level of detail decides nothing.
        if view.shape.levels == 1 && sampler.min == sampler.mag && sampler.max_anisotropy == 1.0 {
            return self.in_level(at, &Levels::of(view, 0), sampler.mag);
        } else if self.has_varying_detail() {
            return self.with_varying_detail(self.lookup, at);
        }
        let detail = self.scalar.detail();
        let filter = if detail.lod > 0.0 { sampler.min } else { sampler.mag };
        let (level, weight) = (detail.level as usize, detail.level - detail.level as usize as f32);
        let color = self.in_one_level(at, level, filter);
        if weight == 0.0 { color } else { lerp(color, self.in_one_level(at, level + 1, filter), real(weight)) }
    }

    /// Whether a gather reads a 2×2 square of the first level of a 2D image.
    #[inline(always)]
    pub(super) fn is_plain_gather(&self) -> bool {
        let Sampling { view, operands, .. } = *self.scalar;
        !(self.has_varying_detail() || operands.has_lod || operands.has_offsets) && view.shape.dim == ImageDim::D2
    }

    #[inline(always)]
    fn gather(&mut self, at: &Color) -> Color {
        let Sampling { view, operands, .. } = *self.scalar;
        if !self.is_plain_gather() {
            self.fallback = self.lookup.active;
            return Color::zero();
        }
        let levels = Levels::of(view, 0);
        let ([left, right], _) = axis(self.scalar, 0, at.x, &levels, 0.5);
        let ([top, bottom], _) = axis(self.scalar, 1, at.y, &levels, 0.5);
        let (first, mut gathered) = (in_layer(self.scalar, at, &levels).1, Color::zero());
        let component = (operands.component & 3) as usize;
        let wanted = if view.swizzle.is_some() { ALL_COMPONENTS } else { 1 << component };
        for (index, [i, j]) in [[left, bottom], [right, bottom], [right, top], [left, top]].into_iter().enumerate() {
            let color = self.color(first + j * levels.extent[0] + i, less_than(i | j, Int::zero()), wanted);
            gathered[index] = color[component];
        }
        gathered
    }

    #[inline(always)]
    fn with_varying_detail(&mut self, lookup: &LaneLookup, at: &Color) -> Color {
        let Sampling { view, sampler, operands, .. } = *self.scalar;
        let mut base = lookup.lod.unwrap_or(real(operands.lod));
        let (mut taps, mut axis) = (real(1.0), Color::zero());
        if let Some([dx, dy]) = &lookup.gradients {
            let (x, y) = (squared_scale(self.scalar, at, dx), squared_scale(self.scalar, at, dy));
            let mut long = sqrt(less_than_equal(x, y).choose(y, x));
            if sampler.max_anisotropy != 1.0 {
                let along_y = less_than_equal(sqrt(x), sqrt(y));
                let short = sqrt(along_y.choose(x, y));
                let ratio =
                    greater_than(long, Real::zero()).choose(min(long / short, real(sampler.max_anisotropy)), real(1.0));
                (taps, axis, long) = (ceil(ratio), along_y.choose(*dy, *dx), long / ratio);
            }
            base = log2(long);
        }
        let (level, weight, minified) = choose_levels(self.scalar, lookup, base);

        let several = greater_than(taps, real(1.0));
        let (mut combined, mut tap) = (Color::zero(), 1.0);
        loop {
            let mut moved = *at;
            if several.any() {
                several.assign(&mut moved, (at.xyz() + axis.xyz() * (real(tap) / (taps + 1.0) - 0.5)).extend(at.w));
            }
            let mut color = self.filtered(&moved, level, minified);
            let between = !equal(weight, Real::zero());
            if (self.lookup.active & between).any() {
                let next = self.filtered(&moved, min(level + 1, Lanes::spread(&(view.shape.levels - 1))), minified);
                color = between.choose(lerp(color, next, weight), color);
            }
            combined = if tap == 1.0 {
                color
            } else {
                less_than_equal(real(tap), taps).choose(lerp(combined, color, real(1.0 / tap)), combined)
            };
            tap += 1.0;
            if !(self.lookup.active & less_than_equal(real(tap), taps)).any() {
                return combined;
            }
        }
    }

    /// Samples one level, with the minification or magnification filter as each lane needs.
    #[inline(always)]
    fn filtered(&mut self, at: &Color, level: Lanes<u32>, minified: Mask) -> Color {
        let Sampling { view, sampler, .. } = *self.scalar;
        let active = self.lookup.active;
        let filter = if sampler.min == sampler.mag || !(active & !minified).any() {
            Some(sampler.min)
        } else {
            (!(active & minified).any()).then_some(sampler.mag)
        };
        let first = active.first(level);
        if let Some(filter) = filter
            && !(active & !equal(level, Lanes::spread(&first))).any()
        {
            return self.in_one_level(at, first as usize, filter);
        }
        let levels = Levels::new(view, level, active);
        match filter {
            Some(filter) => self.in_level(at, &levels, filter),
            None => minified.choose(self.in_level(at, &levels, sampler.min), self.in_level(at, &levels, sampler.mag)),
        }
    }

    #[inline(always)]
    fn in_one_level(&mut self, at: &Color, level: usize, filter: Filter) -> Color {
        let (lookup, view) = (self.lookup, self.scalar.view);
        let mut otherwise = || {
            simd::outlined(
                #[inline(always)]
                || self.in_level(at, &Levels::of(view, level), filter),
            )
        };
        sample_quickly(lookup, Some(&InLevel { at, level, filter }), &mut otherwise)
    }
}
