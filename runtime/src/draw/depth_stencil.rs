//! Vulkan, "Depth Bias", "Stencil Test" and "Depth Test".

use super::quad::{self, PerPixel, Quad, four};
use super::setup::Polygon;
use super::state::Draw;
use super::stencil::Stencil;
use super::targets::is_depth_or_stencil;
use super::tile::{Planes, Tile};
use super::varyings::Gradients;
use crate::image::codec::{Codec, Field, Numeric, to_unorm};

#[derive(Clone, Copy)]
struct Depth {
    plane: usize,
    /// Its bits, which are the lowest of their word.
    mask: u32,
    is_float: bool,
    /// All ones if a fragment passes that is nearer than the stored depth, as near, or farther.
    passes: [u32; 3],
}

impl Depth {
    /// The depths as the target would store them, and all ones for each that passes. They are compared in that form.
    #[inline(always)]
    fn test(&self, Quad { depths, covered, .. }: &Quad, stored: &PerPixel<u32>) -> [PerPixel<u32>; 2] {
        let (bits, own, stored) = if self.is_float {
            (four!(pixel => depths[pixel].to_bits()), *depths, four!(pixel => f32::from_bits(stored[pixel])))
        } else {
            let bits = four!(pixel => to_unorm(depths[pixel], self.mask));
            (bits, four!(pixel => bits[pixel] as i32 as f32), four!(pixel => (stored[pixel] & self.mask) as i32 as f32))
        };
        let [nearer, as_near, farther] = self.passes;
        let passes = four!(pixel => {
            let (own, stored) = (own[pixel], stored[pixel]);
            (if own < stored { nearer } else { 0 }) | (if own == stored { as_near } else { 0 }) | (if own > stored { farther } else { 0 })
        });
        let covered = quad::to_masks(*covered);
        [bits, four!(pixel => passes[pixel] & covered[pixel])]
    }
}

struct StencilTarget {
    plane: usize,
    shift: u32,
    /// For front and back faces.
    tests: [Stencil; 2],
}

impl StencilTarget {
    /// Updates the `stored` words, and gives all ones for each pixel that passes both this test and the depth test.
    fn test(
        &self,
        stored: &mut PerPixel<u32>,
        quad: &Quad,
        passes_depth: PerPixel<u32>,
        references: Option<&PerPixel>,
    ) -> PerPixel<u32> {
        let test = &self.tests[usize::from(!quad.is_front)];
        let results = four!(pixel => {
            let reference = references.map_or(test.reference, |own| own[pixel].to_bits() as u8);
            test.test(reference, (stored[pixel] >> self.shift) as u8, passes_depth[pixel] != 0)
        });
        let new = four!(pixel => u32::from(results[pixel].1) << self.shift);
        quad::replace(stored, &new, quad::to_masks(quad.covered), 0xff << self.shift);
        four!(pixel => if results[pixel].0 { passes_depth[pixel] } else { 0 })
    }
}

pub(super) struct DepthStencil<'a> {
    draw: &'a Draw,
    depth: Option<Depth>,
    stencil: Option<StencilTarget>,
    /// What depths are clamped to.
    range: [f32; 2],
}

impl<'a> DepthStencil<'a> {
    pub(super) fn new(draw: &'a Draw, planes: &mut Planes<'a>) -> Result<Self, String> {
        let depth = draw.depth.as_ref().map(|&(ref image, compare)| {
            let (view, Codec { fields, numeric, .. }) = (image.view(), Codec::of(image.format()));
            if !is_depth_or_stencil(view) || numeric == Numeric::Uint {
                return Err(format!("the depth target is in {}, which has no depth", view.format));
            }
            let passes = [-1.0, 0.0, 1.0].map(|own| if compare.holds(own, 0.0) { !0 } else { 0 });
            Ok(Depth {
                plane: planes.add(view, 0, draw.depth_write),
                mask: fields[0].mask(),
                is_float: numeric == Numeric::Sfloat,
                passes,
            })
        });
        let stencil = draw.stencil.as_ref().map(|&(ref image, front)| {
            let Some(Codec { fields: [Field { offset, .. }, ..], .. }) = Codec::of_stencil(image.format()) else {
                return Err(format!("the stencil target is in {}, which has no stencil", image.format()));
            };
            let tests = [front, draw.back_stencil.unwrap_or(front)];
            Ok(StencilTarget { plane: planes.add(image.view(), offset as usize / 32, true), shift: offset % 32, tests })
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
            Some(Depth { is_float: false, mask, .. }) => 1.0 / f64::from(*mask),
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn test(&self, tile: &mut Tile, mut quads: &mut [Quad], references: Option<&[PerPixel]>) {
        let writes = self.draw.depth_write;
        match (self.depth, &self.stencil) {
            (None, None) => {}
            (Some(depth), None) => {
                let plane = tile.plane(depth.plane);
                while let [quad, others @ ..] = quads {
                    let stored = &mut plane[quad.number as usize];
                    let [bits, passes] = depth.test(quad, stored);
                    if writes {
                        quad::replace(stored, &bits, &passes, depth.mask);
                    }
                    (quad.covered, quads) = (quad::to_bits(&passes), others);
                }
            }
            (_, Some(stencil)) => self.test_with_stencil(stencil, tile, quads, references),
        }
    }

    fn test_with_stencil(
        &self,
        stencil: &StencilTarget,
        tile: &mut Tile,
        quads: &mut [Quad],
        references: Option<&[PerPixel]>,
    ) {
        for (slot, quad) in quads.iter_mut().enumerate() {
            let number = quad.number as usize;
            let [bits, passes_depth] = match self.depth {
                Some(depth) => depth.test(quad, &tile.plane(depth.plane)[number]),
                None => [[0; 4], *quad::to_masks(quad.covered)],
            };
            let passes = stencil.test(
                &mut tile.plane(stencil.plane)[number],
                quad,
                passes_depth,
                references.map(|all| &all[slot]),
            );
            if let Some(depth) = self.depth.filter(|_| self.draw.depth_write) {
                quad::replace(&mut tile.plane(depth.plane)[number], &bits, &passes, depth.mask);
            }
            quad.covered = quad::to_bits(&passes);
        }
    }
}
