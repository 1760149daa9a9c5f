//! All that follows from a draw's state and its fragment shader, and the way from that shader to the targets.

use super::color::ColorTarget;
use super::depth_stencil::DepthStencil;
use super::ports::{BuiltIn, Ports, word_of};
use super::quad::{self, four};
use super::queue::Queue;
use super::state::Draw;
use super::targets::Framebuffer;
use super::tile::{Planes, Tile};
use super::varyings::{Side, Varyings};

pub(super) struct FragmentState<'a> {
    pub(super) framebuffer: Framebuffer,
    pub(super) planes: Planes<'a>,
    pub(super) varyings: Varyings,
    pub(super) depth_stencil: DepthStencil<'a>,
    colors: Box<[ColorTarget<'a>]>,
    pub(super) ports: &'static Ports,
    pub(super) tests_early: bool,
    /// Words of the fragment shader's outputs.
    frag_depth: Option<usize>,
    sample_mask: Option<usize>,
    stencil_reference: Option<usize>,
    /// Words of the vertex shader's.
    pub(super) layer: Option<usize>,
    pub(super) viewport_index: Option<usize>,
}

impl<'a> FragmentState<'a> {
    /// `is_observed` says that a trace or an opt-in check should see hidden fragments too.
    pub(super) fn new(
        draw: &'a Draw,
        vertex_outputs: Side,
        (shader, ports): (&str, &'static Ports),
        is_observed: bool,
    ) -> Result<Self, String> {
        let [frag_depth, sample_mask, stencil_reference] =
            [BuiltIn::FragDepth, BuiltIn::SampleMask, BuiltIn::FragStencilRefEXT].map(|it| word_of(ports.outputs, it));
        let changes_tests = ports.may_discard || frag_depth.or(sample_mask).or(stencil_reference).is_some();
        let framebuffer = Framebuffer::of(draw)?;
        let mut planes = Planes::new(framebuffer.size);
        Ok(Self {
            varyings: Varyings::link(vertex_outputs, (shader, ports.inputs), draw.topology.corners() == 1)?,
            depth_stencil: DepthStencil::new(draw, &mut planes)?,
            colors: ColorTarget::all(draw, (shader, ports.outputs), &mut planes)?.into(),
            framebuffer,
            planes,
            ports,
            // As on a GPU, the tests also come first where nobody can tell.
            tests_early: ports.early_tests || !(changes_tests || ports.has_side_effects || is_observed),
            frag_depth,
            sample_mask,
            stencil_reference,
            layer: word_of(vertex_outputs.1, BuiltIn::Layer),
            viewport_index: word_of(vertex_outputs.1, BuiltIn::ViewportIndex),
        })
    }

    /// Takes the outputs of the quads that have been shaded to the tile, and empties the queue.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn merge<const FUSED: bool>(&self, queue: &mut Queue, tile: &mut Tile) {
        let (quads, outputs) = (&mut queue.quads[..queue.count], &queue.outputs);
        if let Some(word) = self.sample_mask {
            for (quad, masks) in quads.iter_mut().zip(&outputs[word]) {
                quad.covered &= quad::to_bits(&masks.map(|mask| (mask.to_bits() & 1).wrapping_neg()));
            }
        }
        if !self.tests_early {
            if let Some(word) = self.frag_depth {
                for (quad, depths) in quads.iter_mut().zip(&outputs[word]) {
                    quad.depths = four!(pixel => self.depth_stencil.clamp(depths[pixel]));
                }
            }
            self.depth_stencil.test(tile, quads, self.stencil_reference.map(|word| &outputs[word][..]));
        }
        for target in &self.colors {
            target.write::<FUSED>(tile, queue);
        }
        queue.count = 0;
    }
}
