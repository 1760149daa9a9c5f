//! The fixed stages work on 2×2 pixels at once, without a branch for each, so that an optimised build uses SIMD.

/// A value for each pixel of a quad, row by row.
pub(crate) type PerPixel<T = f32> = [T; 4];

/// The fragments of one primitive in 2×2 pixels.
#[derive(Clone, Copy, Default)]
pub(super) struct Quad {
    pub(super) depths: PerPixel,
    /// The [linear values](super::setup::Linear) at its top left pixel, which is its `corner`.
    pub(super) values: [f32; 4],
    pub(super) corner: [u32; 2],
    /// Its number in the tile.
    pub(super) number: u32,
    /// A bit for each pixel that still has a fragment.
    pub(super) covered: u8,
    pub(super) is_front: bool,
}

/// An array of the expression's values for 0, 1, 2 and 3. Unlike a closure, it costs nothing in a debug build.
macro_rules! four {
    ($index:ident => $value:expr) => {
        four!(@ $index, $value, 0 1 2 3)
    };
    (@ $index:ident, $value:expr, $($number:literal)+) => {
        [$({
            let $index: usize = $number;
            $value
        }),+]
    };
}
pub(super) use four;

/// A bit for each pixel whose word is all ones, and not zero.
#[inline(always)]
pub(super) fn to_bits(masks: &PerPixel<u32>) -> u8 {
    (masks[0] & 1 | masks[1] & 2 | masks[2] & 4 | masks[3] & 8) as u8
}

/// For each set of bits, a word of ones for each pixel in it.
static MASKS: [PerPixel<u32>; 16] = {
    let (mut masks, mut bits) = ([[0; 4]; 16], 0);
    while bits < 16 {
        masks[bits] = four!(pixel => if bits >> pixel & 1 != 0 { !0 } else { 0 });
        bits += 1;
    }
    masks
};

#[inline(always)]
pub(super) fn to_masks(bits: u8) -> &'static PerPixel<u32> {
    &MASKS[bits as usize & 15]
}

/// Replaces the bits of `mask` in the pixels whose word in `chosen` is all ones.
#[inline(always)]
pub(super) fn replace(stored: &mut PerPixel<u32>, new: &PerPixel<u32>, chosen: &PerPixel<u32>, mask: u32) {
    *stored = four!(pixel => stored[pixel] ^ (stored[pixel] ^ new[pixel]) & chosen[pixel] & mask);
}
