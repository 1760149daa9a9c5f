//! All that follows from a draw's state and its fragment shader, and the way from that shader to the targets.

use super::batch::Batch;
use super::color::ColorTarget;
use super::depth_stencil::DepthStencil;
use super::ports::{BuiltIn, Ports, word_of};
use super::quad::{self, four};
use super::state::Draw;
use super::targets::Framebuffer;
use super::tile::{Planes, TileQuads};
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
            varyings: Varyings::link(vertex_outputs, (shader, ports.inputs))?,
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

    /// Takes the outputs of a batch that has been shaded to the targets, and empties it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn merge<const QUADS: usize>(&self, batch: &mut Batch<QUADS>, tile: &mut TileQuads) {
        let (outputs, mut slot) = (&*batch.outputs, 0);
        while slot < batch.count {
            let quad = &mut batch.quads[slot];
            quad.covered &= (batch.survivors >> (4 * slot)) as u8;
            if let Some(word) = self.sample_mask {
                quad.covered &=
                    quad::to_bits(&four!(pixel => (outputs[word][slot][pixel].to_bits() & 1).wrapping_neg()));
            }
            if !self.tests_early {
                if let Some(word) = self.frag_depth {
                    quad.depths = four!(pixel => self.depth_stencil.clamp(outputs[word][slot][pixel]));
                }
                self.depth_stencil.test(tile, quad, self.stencil_reference.map(|word| &outputs[word][slot]));
            }
            slot += 1;
        }
        let mut targets = &*self.colors;
        while let [target, others @ ..] = targets {
            target.write(tile, &batch.quads[..batch.count], outputs);
            targets = others;
        }
        batch.count = 0;
    }
}
