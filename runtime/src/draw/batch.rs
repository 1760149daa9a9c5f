//! Quads on their way through the fragment shader: one at a time in scalar code, and four in lanes.

use super::ports::{PortReader, PortWriter};
use super::quad::{PerPixel, Quad};
use crate::check::current::DrawnQuad;

/// Each quad has a *slot*, and its pixels are the four *lanes* from four times that on.
pub(crate) struct Batch<const QUADS: usize> {
    /// How many slots are in use.
    pub(crate) count: usize,
    pub(crate) ids: [DrawnQuad; QUADS],
    pub(super) quads: [Quad; QUADS],
    /// Word by word.
    pub(crate) inputs: Box<[[PerPixel; QUADS]]>,
    pub(crate) outputs: Box<[[PerPixel; QUADS]]>,
    /// A bit for each lane that the shader hasn't discarded.
    pub(crate) survivors: u32,
}

impl<const QUADS: usize> Batch<QUADS> {
    pub(super) fn new(input_words: usize, output_words: usize) -> Self {
        let words = |count| vec![[[0.0; 4]; QUADS]; count].into();
        Self {
            count: 0,
            ids: [DrawnQuad::default(); QUADS],
            quads: [Quad::default(); QUADS],
            inputs: words(input_words),
            // A target takes the components that it doesn't write from a spare word.
            outputs: words(output_words + 1),
            survivors: !0,
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, id: DrawnQuad, quad: Quad) -> usize {
        let slot = self.count;
        (self.ids[slot], self.quads[slot], self.count) = (id, quad, slot + 1);
        slot
    }

    /// Reads the inputs of one lane, from a word on.
    #[inline(always)]
    pub(crate) fn reader(&self, word: usize, lane: usize) -> PortReader<'_> {
        let step = 4 * QUADS;
        PortReader { words: self.inputs.as_flattened().as_flattened(), at: word * step + lane, step, kept: &[] }
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self, word: usize, lane: usize) -> PortWriter<'_> {
        let step = 4 * QUADS;
        PortWriter { words: self.outputs.as_flattened_mut().as_flattened_mut(), at: word * step + lane, step }
    }
}
