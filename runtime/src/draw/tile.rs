//! A thread's own copy of the part of the targets that it draws to, as a tiling GPU has.
//!
//! It is in the order of quads, and needs no atomics. A *plane* is one word of each texel of a target.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::coverage::Rect;
use super::quad::PerPixel;
use crate::image::view::View;

struct Plane<'a> {
    /// From the word of the level's first texel on.
    words: &'a [AtomicU32],
    words_per_texel: usize,
    is_written: bool,
}

/// The planes that a draw uses, which all have one size.
pub(super) struct Planes<'a> {
    planes: Vec<Plane<'a>>,
    size: [usize; 2],
}

impl<'a> Planes<'a> {
    pub(super) fn new(size: [u32; 2]) -> Self {
        Self { planes: Vec::new(), size: size.map(|side| side as usize) }
    }

    /// The number of a plane of the view's first level. Depth and stencil may share one.
    pub(super) fn add(&mut self, view: &'a View, word: usize, is_written: bool) -> usize {
        let words_per_texel = view.store.words_per_texel;
        let words = &view.store.words[view.levels[0].first * words_per_texel + word..];
        let known = self.planes.iter().position(|plane| std::ptr::eq(plane.words, words));
        let number = known.unwrap_or_else(|| {
            self.planes.push(Plane { words, words_per_texel, is_written });
            self.planes.len() - 1
        });
        self.planes[number].is_written |= is_written;
        number
    }
}

/// Copies of some quads in every plane.
#[derive(Default)]
pub(super) struct Tile {
    /// Plane by plane, and in each row by row.
    quads: Vec<PerPixel<u32>>,
    /// Its top left pixel, and how many quads a row and a plane have.
    corner: [u32; 2],
    columns: usize,
    per_plane: usize,
}

impl Tile {
    /// How many quads each plane has.
    pub(super) fn count(&self) -> usize {
        self.per_plane
    }

    /// The number of the quad with this top left pixel.
    #[inline(always)]
    pub(super) fn number(&self, [x, y]: [u32; 2]) -> u32 {
        (y - self.corner[1]) / 2 * self.columns as u32 + (x - self.corner[0]) / 2
    }

    #[inline(always)]
    pub(super) fn plane(&mut self, plane: usize) -> &mut [PerPixel<u32>] {
        &mut self.quads[plane * self.per_plane..(plane + 1) * self.per_plane]
    }

    /// Copies the pixels of `bounds` in one layer.
    pub(super) fn load(&mut self, planes: &Planes, layer: usize, bounds: &Rect) {
        let [left, top] = [bounds.left & !1, bounds.top & !1];
        (self.corner, self.columns) = ([left as u32, top as u32], (bounds.right + 1 - left) as usize / 2);
        self.per_plane = self.columns * ((bounds.bottom + 1 - top) as usize / 2);
        if self.quads.len() < self.per_plane * planes.planes.len() {
            self.quads.resize(self.per_plane * planes.planes.len(), [0; 4]);
        }
        self.transfer::<false>(planes, layer, bounds);
    }

    /// Copies them back.
    pub(super) fn store(&mut self, planes: &Planes, layer: usize, bounds: &Rect) {
        self.transfer::<true>(planes, layer, bounds);
    }

    fn transfer<const BACK: bool>(
        &mut self,
        Planes { planes, size: [width, height] }: &Planes,
        layer: usize,
        bounds: &Rect,
    ) {
        let ([left, right], top) = ([bounds.left as usize, bounds.right as usize], self.corner[1] as usize);
        let copies = planes.iter().zip(self.quads.chunks_mut(self.per_plane));
        for (plane @ &Plane { words_per_texel: step, .. }, quads) in
            copies.filter(|(plane, _)| plane.is_written || !BACK)
        {
            for y in bounds.top as usize..bounds.bottom as usize {
                let first = (layer * height + y) * width;
                let mut words = &plane.words[(first + left) * step..(first + right - 1) * step + 1];
                let mut row = &mut quads[(y - top) / 2 * self.columns..][..self.columns];
                if left % 2 == 1 {
                    transfer::<BACK>(&words[0], &mut row[0][y % 2 * 2 + 1]);
                    (words, row) = (words.get(step..).unwrap_or_default(), &mut row[1..]);
                }
                // Most formats have one word, and for that the loop is much quicker.
                if step == 1 {
                    transfer_row::<BACK>(words, 1, row, y % 2)
                } else {
                    transfer_row::<BACK>(words, step, row, y % 2)
                }
            }
        }
    }
}

#[inline(always)]
fn transfer<const BACK: bool>(word: &AtomicU32, copy: &mut u32) {
    if BACK { word.store(*copy, Relaxed) } else { *copy = word.load(Relaxed) }
}

/// Between every `step`th word, and the upper or the lower `half` of each quad.
#[inline(always)]
fn transfer_row<const BACK: bool>(words: &[AtomicU32], step: usize, row: &mut [PerPixel<u32>], half: usize) {
    let (mut quad, pairs) = (0, row.len().min(words.len().div_ceil(step) / 2));
    while quad < pairs {
        transfer::<BACK>(&words[2 * quad * step], &mut row[quad][2 * half]);
        transfer::<BACK>(&words[(2 * quad + 1) * step], &mut row[quad][2 * half + 1]);
        quad += 1;
    }
    if pairs < row.len() {
        transfer::<BACK>(&words[2 * pairs * step], &mut row[pairs][2 * half]);
    }
}
