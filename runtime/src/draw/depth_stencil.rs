//! Vulkan, "Depth Bias", "Stencil Test" and "Depth Test".

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::setup::Polygon;
use super::state::Draw;
use super::stencil::Stencil;
use super::targets::{QuadPixels, is_depth_or_stencil};
use super::varyings::{Gradients, PerPixel};
use crate::image::CompareOp;
use crate::image::codec::{Codec, Field, Numeric};
use crate::image::view::View;

/// The depth or the stencil of a target.
struct Aspect<'a> {
    /// They start with the word that has pixel 0's.
    words: &'a [AtomicU32],
    words_per_texel: usize,
    shift: u32,
    mask: u32,
}

impl<'a> Aspect<'a> {
    fn new(view: &'a View, field: Field) -> Self {
        let words_per_texel = view.store.words_per_texel;
        let words = &view.store.words[view.levels[0].first * words_per_texel + field.offset as usize / 32..];
        Self { words, words_per_texel, shift: field.offset % 32, mask: field.mask() }
    }

    #[inline(always)]
    fn get(&self, pixel: usize) -> u32 {
        self.words[pixel * self.words_per_texel].load(Relaxed) >> self.shift & self.mask
    }

    #[inline(always)]
    fn set(&self, pixel: usize, bits: u32) {
        let word = &self.words[pixel * self.words_per_texel];
        let others = if self.mask == !0 { 0 } else { word.load(Relaxed) & !(self.mask << self.shift) };
        word.store(others | bits << self.shift, Relaxed);
    }
}

struct Depth<'a> {
    aspect: Aspect<'a>,
    codec: Codec,
    compare: CompareOp,
}

impl Depth<'_> {
    /// Whether the fragment passes, and its depth as the target would store it. That is also what is compared.
    #[inline(always)]
    fn test(&self, pixel: usize, depth: f32) -> (bool, u32) {
        let stored = self.aspect.get(pixel);
        if let Numeric::Sfloat = self.codec.numeric {
            return (self.compare.holds(depth, f32::from_bits(stored)), depth.to_bits());
        }
        let own = self.codec.encode_float(depth, 0);
        (self.compare.holds(own as f32, stored as f32), own)
    }
}

pub(super) struct DepthStencil<'a> {
    draw: &'a Draw,
    depth: Option<Depth<'a>>,
    /// With the tests of front and back faces.
    stencil: Option<(Aspect<'a>, [Stencil; 2])>,
    /// What depths are clamped to.
    range: [f32; 2],
}

impl<'a> DepthStencil<'a> {
    pub(super) fn new(draw: &'a Draw) -> Result<Self, String> {
        let depth = draw.depth.as_ref().map(|&(ref image, compare)| {
            let (view, codec) = (image.view(), Codec::of(image.format()));
            match is_depth_or_stencil(view) && codec.numeric != Numeric::Uint {
                true => Ok(Depth { aspect: Aspect::new(view, codec.fields[0]), codec, compare }),
                false => Err(format!("the depth target is in {}, which has no depth", view.format)),
            }
        });
        let stencil = draw.stencil.as_ref().map(|&(ref image, front)| match Codec::of_stencil(image.format()) {
            Some(codec) => {
                Ok((Aspect::new(image.view(), codec.fields[0]), [front, draw.back_stencil.unwrap_or(front)]))
            }
            None => Err(format!("the stencil target is in {}, which has no stencil", image.format())),
        });
        if draw.back_stencil.is_some() && stencil.is_none() {
            return Err("the draw has a `back_stencil`, but no `stencil` gives it a target".into());
        }
        let [near, far] = if draw.depth_clamp { draw.depth_range } else { [0.0, 1.0] };
        Ok(Self {
            draw,
            depth: depth.transpose()?,
            stencil: stencil.transpose()?,
            range: [near.min(far), near.max(far)],
        })
    }

    /// What is added to the depths of a polygon.
    #[inline]
    pub(super) fn bias(&self, polygon: &Polygon, gradients: &Gradients) -> f64 {
        let Draw { constant_bias, slope_bias, bias_clamp, topology, .. } = *self.draw;
        if constant_bias == 0.0 && slope_bias == 0.0 || topology.corners() < 3 {
            return 0.0;
        }
        let least_step = match &self.depth {
            Some(Depth { codec, aspect, .. }) if codec.numeric == Numeric::Unorm => 1.0 / f64::from(aspect.mask),
            _ => {
                let deepest = polygon.corners.iter().map(|corner| corner.values[3].abs() as f32).fold(0.0, f32::max);
                f64::from(deepest.next_up() - deepest)
            }
        };
        let slope = gradients.right[3].abs().max(gradients.down[3].abs());
        let bias = slope * f64::from(slope_bias) + least_step * f64::from(constant_bias);
        match f64::from(bias_clamp) {
            most if most > 0.0 => bias.min(most),
            least if least < 0.0 => bias.max(least),
            _ => bias,
        }
    }

    /// As with `depthClampZeroOne`, no depth lies outside 0 and 1. A NaN becomes the least.
    #[inline(always)]
    pub(super) fn clamp(&self, depth: f32) -> f32 {
        let depth = if depth > self.range[0] { depth } else { self.range[0] };
        if depth < self.range[1] { depth } else { self.range[1] }
    }

    /// Updates the targets, and uncovers the pixels that fail. `references` are the shader's own for the stencil.
    #[inline]
    pub(super) fn test(
        &self,
        pixels: &mut QuadPixels,
        depths: &PerPixel,
        is_front: bool,
        references: Option<&PerPixel>,
    ) {
        let mut index = 0;
        while index < 4 {
            if pixels.covered >> index & 1 != 0 {
                let pixel = pixels.numbers[index];
                let (mut passes, bits) = match &self.depth {
                    Some(depth) => depth.test(pixel, depths[index]),
                    None => (true, 0),
                };
                if let Some((aspect, tests)) = &self.stencil {
                    let test = &tests[usize::from(!is_front)];
                    let reference = references.map_or(test.reference, |own| own[index].to_bits() as u8);
                    let (passes_stencil, new) = test.test(reference, aspect.get(pixel) as u8, passes);
                    aspect.set(pixel, new.into());
                    passes &= passes_stencil;
                }
                match &self.depth {
                    _ if !passes => pixels.covered &= !(1 << index),
                    Some(depth) if self.draw.depth_write => depth.aspect.set(pixel, bits),
                    _ => {}
                }
            }
            index += 1;
        }
    }
}
