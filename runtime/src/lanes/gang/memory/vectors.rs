//! The vector accesses: computing each lane's offset, and loading or storing spans, gathers and scatters of
//! words.
//!
//! An *octet* is eight consecutive lanes. A *span* is eight consecutive words of
//! memory.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::super::convert::{from_words, to_words};
use super::super::simd::{
    self, BLOCK, Doubles, FEW_BLOCKS, OCTETS, PAIR_WINDOW, SetBits, WIDTH, WINDOW, Words, permute,
    pick_from_windows as pick, splat,
};
use super::super::value::{Components, Lanes, Mask, Register, Varied};
use crate::math::convert::{Components as Value, Scalar};
use crate::math::scalar::inline_fns;
use crate::math::traits::{Compare, Number};
use crate::memory::path::Path;
use crate::memory::words::{self, Sizes};

/// One index of a path: a value for `each` lane if it `varies`, and otherwise the `same` for all.
#[derive(Clone, Copy)]
pub struct At {
    each: Lanes<u32>,
    same: u32,
    pub(super) varies: bool,
}

inline_fns! {
    pub fn same(index: u32) -> At = At { each: Lanes::zero(), same: index, varies: false };
    pub fn each(index: Lanes<u32>) -> At = At { each: index, same: 0, varies: true };
}

impl At {
    inline_fns! { pub(super) fn lane(&self, lane: usize) -> u32 = if self.varies { self.each.lane(lane) } else { self.same }; }
}

/// Byte offsets, as a part that all lanes share and a part below 2³¹ for each.
pub(super) struct Offsets {
    same: u64,
    each: Lanes<u32>,
    /// The lanes whose part is indeed below 2³¹, and whose indices are within their arrays' lengths.
    valid: Mask,
    /// Every offset is a multiple of the lowest set bit of this.
    alignment: u32,
}

#[inline(always)]
pub(super) fn locate<T, const N: usize>(path: &Path<T, N>, indices: &[At; N]) -> Offsets {
    let (mut each, mut valid, mut alignment) = (Lanes::zero(), Mask::spread(&true), path.offset);
    let mut same = [0; N];
    for i in 0..N {
        let (dim, at) = (path.dims[i], &indices[i]);
        alignment |= dim.stride;
        same[i] = at.same;
        if at.varies {
            let fitting = ((1 << 31) / N as u32).unbounded_shr(32 - dim.stride.saturating_sub(1).leading_zeros());
            let last = Ord::min(fitting.saturating_sub(1), dim.last);
            valid &= at.each.less_than_equal(Lanes::spread(&last));
            each += at.each * dim.stride;
        }
    }
    Offsets { same: path.locate(same), each, valid, alignment }
}

/// As [`locate`], but `each` counts words, and a valid lane's may exceed 2³¹. That is enough for callers
/// that go on to check that the lanes are neighbours. The offsets must be aligned to words.
#[inline(always)]
fn locate_words<T, const N: usize>(path: &Path<T, N>, indices: &[At; N]) -> Offsets {
    let mut offsets = locate(path, indices);
    offsets.each >>= 2;
    let (mut varying, mut last) = (0, 0);
    for (i, at) in indices.iter().enumerate() {
        if at.varies {
            (varying, last) = (varying + 1, i);
        }
    }
    if varying == 1 && path.dims[last].stride == 4 {
        offsets.each = indices[last].each;
        offsets.valid = offsets.each.less_than_equal(Lanes::spread(&path.dims[last].last));
    }
    offsets
}

/// Each lane's distance from the first lane of its octet, and the indices of those first lanes.
#[inline(always)]
fn relative(index: Lanes<u32>) -> (Lanes<u32>, [u32; OCTETS]) {
    let firsts = Lanes::<u32>(simd::permute_within_eight(index.0, splat(0)));
    (index - firsts, simd::firsts(index.0))
}

/// The `N` words at `base + start` for each octet, if all are within `words`.
#[inline(always)]
fn spans<const N: usize>(words: &[AtomicU32], base: u64, starts: [u32; OCTETS]) -> Option<[&[AtomicU32; N]; OCTETS]> {
    let mut spans = [span(words, base + u64::from(starts[0]))?; OCTETS];
    for octet in 1..OCTETS {
        spans[octet] = span(words, base + u64::from(starts[octet]))?;
    }
    Some(spans)
}

#[inline(always)]
fn span<const N: usize>(words: &[AtomicU32], start: u64) -> Option<&[AtomicU32; N]> {
    if start + N as u64 > words.len() as u64 {
        std::hint::cold_path();
        return None;
    }
    words[start as usize..].first_chunk()
}

/// If the lanes of each octet have consecutive pairs of words: the spans of the lower half of the lanes, and of the upper.
#[inline(always)]
fn spans_of_pairs(words: &[AtomicU32], index: Lanes<u32>) -> Option<[[&[AtomicU32; 8]; OCTETS]; 2]> {
    let (step, starts) = relative(index);
    if !step.equal((Lanes::lane_ids() & 7) * 2).all() {
        return None;
    }
    let both = spans::<16>(words, 0, starts)?;
    let mut spans = [[both[0].first_chunk()?; OCTETS]; 2];
    for span in 0..2 * OCTETS {
        spans[span / OCTETS][span % OCTETS] = &both[span / 2].as_chunks().0[span % 2];
    }
    Some(spans)
}

/// Loads scalars of at most four bytes, if the lanes of each octet lie within one span. That covers
/// consecutive and equal addresses, and small strides.
#[inline(always)]
pub(super) fn load_nearby<T: Value, const N: usize>(
    words: &[AtomicU32],
    path: &Path<T, N>,
    indices: &[At; N],
    active: Mask,
) -> Option<Words> {
    let size = T::BYTES;
    let offsets = if size == 4 { locate_words(path, indices) } else { locate(path, indices) };
    let byte = offsets.each + (offsets.same & 3) as u32;
    let (step, starts) = relative(if size == 4 { offsets.each } else { byte >> 2 });
    let near = offsets.valid & (step & !7).equal(Lanes::zero());
    if !(offsets.alignment as usize).is_multiple_of(size) || (active & !near).any() {
        return None;
    }
    let loaded = simd::permute_within_eight(simd::load_spans(spans(words, offsets.same / 4, starts)?), step.0);
    Some(if size == 4 { loaded } else { simd::shr(loaded, ((byte & 3) << 3).0) })
}

/// Loads words, if the indices that vary can only reach a few blocks of them.
#[inline(always)]
pub(super) fn load_from_table<T, const N: usize>(
    words: &[AtomicU32],
    path: &Path<T, N>,
    indices: &[At; N],
    active: Mask,
) -> Option<Words> {
    let mut last = 0;
    for (dim, at) in path.dims.iter().zip(indices) {
        last += if at.varies { u128::from(dim.last) * u128::from(dim.stride / 4) } else { 0 };
    }
    if last >= (FEW_BLOCKS * BLOCK) as u128 {
        return None;
    }
    let (count, offsets) = (last as usize / BLOCK + 1, locate_words(path, indices));
    let (blocks, _) = words.get(usize::try_from(offsets.same / 4).ok()?..)?.get(..count * BLOCK)?.as_chunks();
    if !offsets.alignment.is_multiple_of(4) || (active & !offsets.valid).any() {
        return None;
    }
    let mut loaded = simd::pick_from_block(&blocks[0], offsets.each.0);
    for (number, block) in blocks.iter().enumerate().skip(1) {
        let is_earlier = offsets.each.less_than(Lanes::spread(&((number * BLOCK) as u32)));
        loaded = simd::select(is_earlier.0, loaded, simd::pick_from_block(block, offsets.each.0));
    }
    Some(loaded)
}

/// The `count` words from each index on, if a block holds all those of an octet, as it does for neighbouring vectors.
#[inline(always)]
fn load_from_blocks(words: &[AtomicU32], index: Lanes<u32>, count: usize) -> Option<[Words; 4]> {
    let (step, starts) = relative(index);
    if BLOCK < 8 * 4 || !step.less_than_equal(Lanes::spread(&((BLOCK - count) as u32))).all() {
        return None;
    }
    let (blocks, mut loaded) = (spans(words, 0, starts)?, [splat(0); 4]);
    for (word, loaded) in loaded.iter_mut().enumerate().take(count) {
        *loaded = simd::pick_from_blocks(blocks, (step + word as u32).0);
    }
    Some(loaded)
}

/// One word for each lane, if two blocks hold all those of an octet, as they do for a member of neighbouring structs.
#[inline(always)]
fn load_from_two_blocks(words: &[AtomicU32], step: Lanes<u32>, starts: [u32; OCTETS]) -> Option<Words> {
    if BLOCK < 8 * 4 || !step.less_than(Lanes::spread(&(2 * BLOCK as u32))).all() {
        return None;
    }
    let (second, first) = (spans(words, BLOCK as u64, starts)?, spans(words, 0, starts)?);
    let is_in_first = step.less_than(Lanes::spread(&(BLOCK as u32)));
    Some(simd::select(is_in_first.0, simd::pick_from_blocks(first, step.0), simd::pick_from_blocks(second, step.0)))
}

/// The 2×2 texels of a bilinear filter, where each is a word: the two words from each index on, and the two that lie a
/// `row` further. It is quickest where the lanes of each octet lie within one window.
#[inline(always)]
pub(crate) fn load_2x2(words: &[AtomicU32], index: Lanes<u32>, row: Lanes<u32>) -> [Words; 4] {
    let ((step, starts), down) = (relative(index), row.lane(0));
    if (step.less_than(Lanes::spread(&(PAIR_WINDOW as u32))) & row.equal(Lanes::spread(&down))).all()
        && let Some(lower) = spans(words, down.into(), starts)
        && let Some(upper) = spans(words, 0, starts)
    {
        let ([a, b], [c, d]) = (simd::pick_pairs(upper, step.0), simd::pick_pairs(lower, step.0));
        return [a, b, c, d];
    }
    let ([a, b], [c, d]) = (simd::gather_two(words, index.0), simd::gather_two(words, (index + row).0));
    [a, b, c, d]
}

/// The four words from each index on, which are two neighbouring texels of two words each. It is quickest where the
/// lanes of each octet lie within one window.
#[inline(always)]
pub(crate) fn load_texel_pairs(words: &[AtomicU32], index: Lanes<u32>) -> [Words; 4] {
    let (step, starts) = relative(index);
    if step.less_than(Lanes::spread(&(WINDOW as u32 - 1))).all()
        && let Some(right) = spans(words, 2, starts)
        && let Some(left) = spans(words, 0, starts)
    {
        let next = (step + 1).0;
        return [pick(left, step.0), pick(left, next), pick(right, step.0), pick(right, next)];
    }
    simd::gather_four(words, index.0)
}

/// Stores scalars of at most four bytes, if all lanes are active and the addresses of each octet are consecutive.
#[inline(always)]
pub(super) fn store_consecutive<T: Value, const N: usize>(
    words: &[AtomicU32],
    path: &Path<T, N>,
    indices: &[At; N],
    active: Mask,
    value: Words,
) -> Option<()> {
    let size = T::BYTES;
    let (offsets, spacing) =
        if size == 4 { (locate_words(path, indices), 1) } else { (locate(path, indices), size as u32) };
    let (step, starts) = relative(offsets.each);
    let in_order = step.equal((Lanes::lane_ids() & 7) * spacing);
    if !(offsets.alignment as usize).is_multiple_of(size) || !(active & offsets.valid & in_order).all() {
        return None;
    }
    if size == 4 {
        simd::store_spans(spans(words, offsets.same / 4, starts)?, value);
        return Some(());
    }
    if !offsets.same.is_multiple_of(4) || starts.iter().any(|start| !start.is_multiple_of(4)) {
        return None;
    }
    let (base, starts) = (offsets.same / 4, starts.map(|start| start / 4));
    match size {
        2 => simd::store_shorts(spans(words, base, starts)?, value),
        _ => simd::store_bytes(spans(words, base, starts)?, value),
    }
    Some(())
}

/// The offset of each active lane, and zero for the others. `None` unless each active lane's `T` is aligned
/// and within `length` bytes.
#[inline(always)]
pub(super) fn within<T: Value>(
    offsets: &Offsets,
    start: Lanes<u32>,
    length: usize,
    active: Mask,
) -> Option<Lanes<u32>> {
    let last = (length as u64).checked_sub(offsets.same + T::BYTES as u64)? as u32;
    let each = offsets.each + start;
    let total = each + offsets.same as u32;
    let aligned = (total & (T::SCALAR_BYTES as u32 - 1)).equal(Lanes::zero());
    if (active & !(offsets.valid & aligned & each.less_than_equal(Lanes::spread(&last)))).any() {
        return None;
    }
    Some(active.choose(total, Lanes::zero()))
}

#[inline(always)]
fn is_whole_words<V: Components>(offsets: Lanes<u32>) -> bool {
    let bits = V::Scalar::BITS as usize;
    bits >= 32 || (bits * V::COUNT).is_multiple_of(32) && (offsets & 3).equal(Lanes::zero()).all()
}

/// The `count` words from each index on, which must all be within `words`.
#[inline(always)]
pub(crate) fn gather_words(words: &[AtomicU32], index: Lanes<u32>, count: usize) -> [Words; 4] {
    if count == 1 {
        let (step, starts) = relative(index);
        let word = match spans(words, 0, starts) {
            Some(windows) if (step & !(WINDOW as u32 - 1)).equal(Lanes::zero()).all() => pick(windows, step.0),
            _ if let Some(word) = load_from_two_blocks(words, step, starts) => word,
            _ => simd::gather(words, index.0),
        };
        return [word, splat(0), splat(0), splat(0)];
    }
    if count == 2 {
        let [a, b] = match spans_of_pairs(words, index) {
            Some([low, high]) => {
                let loaded = [*simd::load_spans(low).as_array(), *simd::load_spans(high).as_array()];
                simd::split_doubles(Doubles::from_array(bytemuck::cast(loaded)))
            }
            None if let Some([a, b, ..]) = load_from_blocks(words, index, 2) => [a, b],
            None => simd::gather_two(words, index.0),
        };
        return [a, b, splat(0), splat(0)];
    }
    if let Some(loaded) = load_from_blocks(words, index, count) {
        return loaded;
    }
    if count == 4 || words.len() >= 4 && index.less_than_equal(Lanes::spread(&((words.len() - 4) as u32))).all() {
        return simd::gather_four(words, index.0);
    }
    // A lane reads the last three words of the memory, where a gather of four would overrun.
    simd::outlined(
        #[inline(always)]
        move || {
            let [a, b] = simd::gather_two(words, index.0);
            [a, b, simd::gather(words, (index + 2).0), splat(0)]
        },
    )
}

/// Stores words from each index on, where all must fit. Of lanes with one index, the last wins.
#[inline(always)]
pub(crate) fn scatter_words(words: &[AtomicU32], index: Lanes<u32>, active: Mask, value: &[Words]) {
    let lanes = active.bits();
    // A single active lane is common, as under `if (id == 0)`.
    if lanes & lanes.wrapping_sub(1) == 0 {
        for lane in SetBits(lanes) {
            let row = &words[index.lane(lane) as usize..][..value.len()];
            row.iter().zip(value).for_each(|(word, value)| word.store(value.get(lane) as u32, Relaxed));
        }
        return;
    }
    let (step, starts) = relative(index);
    match *value {
        [word]
            if (active & step.equal(Lanes::lane_ids() & 7)).all()
                && let Some(spans) = spans(words, 0, starts) =>
        {
            return simd::store_spans(spans, word);
        }
        [a, b]
            if active.all()
                && let Some([low, high]) = spans_of_pairs(words, index) =>
        {
            let [first, second] = bytemuck::cast(*simd::join_doubles([a, b]).as_array());
            simd::store_spans(low, Words::from_array(first));
            return simd::store_spans(high, Words::from_array(second));
        }
        _ => {}
    }
    // The inactive lanes repeat the store of the last active one, which is quicker than a loop of unknown length.
    let last = Lanes::<u32>::spread(&(lanes.ilog2() % WIDTH as u32));
    let source = active.choose(Lanes::lane_ids(), last).0;
    let index = permute(index.0, source);
    if let [a, b, c, d] = *value {
        return simd::scatter_four(
            words,
            index,
            [permute(a, source), permute(b, source), permute(c, source), permute(d, source)],
        );
    }
    for (offset, &word) in value.iter().enumerate() {
        simd::scatter(&words[offset..], index, permute(word, source));
    }
}

#[inline(always)]
pub(super) fn gather<V: Components>(words: &[AtomicU32], offsets: Lanes<u32>) -> V {
    let size = V::Scalar::BITS as usize / 8;
    if is_whole_words::<V>(offsets) {
        let count = size * V::COUNT / 4;
        let [a, b, c, d] = gather_words(words, offsets >> 2, Ord::min(count, 4));
        let [e, f, g, h] = if count > 4 { gather_words(words, (offsets >> 2) + 4, count - 4) } else { [a; 4] };
        return from_words(&[a, b, c, d, e, f, g, h]);
    }
    let mut value = V::zero();
    for index in 0..V::COUNT {
        let byte = offsets + (index * size) as u32;
        value.set_component(index, Lanes::wrap(simd::shr(simd::gather(words, (byte >> 2).0), ((byte & 3) << 3).0)));
    }
    value
}

/// It is out of line, since little is usually left in registers at a store.
#[inline(always)]
pub(super) fn scatter<V: Components>(words: &[AtomicU32], offsets: Lanes<u32>, active: Mask, value: V) {
    simd::outlined(
        #[inline(always)]
        move || {
            let size = V::Scalar::BITS as usize / 8;
            if is_whole_words::<V>(offsets) {
                return scatter_words(words, offsets >> 2, active, &to_words(value)[..size * V::COUNT / 4]);
            }
            for lane in SetBits(active.bits()) {
                for index in 0..V::COUNT {
                    words::set(
                        words,
                        offsets.lane(lane) as usize + index * size,
                        size,
                        value.component(index).0.get(lane),
                    );
                }
            }
        },
    );
}
