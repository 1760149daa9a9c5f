//! Quads on their way through the fragment shader. Each stage works on all that wait, which is quicker than taking
//! one quad through all stages.

use super::ports::{PortReader, PortWriter};
use super::quad::{PerPixel, Quad};
use crate::check::current::DrawnQuad;

/// How many quads wait at most. It is a multiple of those that lanes shade at once.
pub(super) const LENGTH: usize = 64;

/// One word for each quad. Loops that take two quads at once may run on into the spare ones.
pub(crate) type Row<T = f32> = [PerPixel<T>; LENGTH + 2];

/// Each quad has a *slot*.
pub(crate) struct Queue {
    /// How many slots are in use.
    pub(crate) count: usize,
    pub(crate) ids: [DrawnQuad; LENGTH],
    pub(super) quads: [Quad; LENGTH],
    pub(crate) inputs: Box<[Row]>,
    pub(crate) outputs: Box<[Row]>,
}

impl Queue {
    pub(super) const BLANK_ROW: Row = [[0.0; 4]; _];

    pub(super) fn new(input_words: usize, output_words: usize) -> Self {
        Self {
            count: 0,
            ids: [DrawnQuad::default(); LENGTH],
            quads: [Quad::default(); LENGTH],
            inputs: vec![Self::BLANK_ROW; input_words].into(),
            // A target takes the components that it doesn't write from a spare word.
            outputs: vec![Self::BLANK_ROW; output_words + 1].into(),
        }
    }

    /// Reads the inputs of one pixel, from a word on. Pixels count through the slots.
    #[inline(always)]
    pub(crate) fn reader(&self, word: usize, pixel: usize) -> PortReader<'_> {
        PortReader { words: self.inputs.as_flattened().as_flattened(), at: word * STEP + pixel, step: STEP, kept: &[] }
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self, word: usize, pixel: usize) -> PortWriter<'_> {
        PortWriter { words: self.outputs.as_flattened_mut().as_flattened_mut(), at: word * STEP + pixel, step: STEP }
    }

    /// Discards the pixels of a slot that have no bit in `survivors`.
    #[inline(always)]
    pub(crate) fn keep(&mut self, slot: usize, survivors: u8) {
        self.quads[slot].covered &= survivors;
    }
}

/// From one word of a pixel to its next.
const STEP: usize = size_of::<Row>() / size_of::<f32>();
