//! Folds across the lanes of one gang, for the operations that are associative.

use super::simd::{self, WIDTH, Words, splat};
use super::value::{Lane, Lanes, Register};
use crate::exec::fold::Fold;

type Uint = Lanes<u32>;

/// The fold of two integers of at most 32 bits, or of two truth values.
#[inline(always)]
pub(super) fn combine<T: Lane>(fold: Fold, a: Words, b: Words) -> Words {
    match fold {
        Fold::Add => Lanes::<T>::wrap(simd::add(a, b)).0.to_words()[0],
        Fold::Mul => Lanes::<T>::wrap(simd::mul(a, b)).0.to_words()[0],
        Fold::Min if T::SIGNED => simd::min_signed(a, b),
        Fold::Max if T::SIGNED => simd::max_signed(a, b),
        Fold::Min => simd::min(a, b),
        Fold::Max => simd::max(a, b),
        Fold::And => simd::and(a, b),
        Fold::Or => simd::or(a, b),
        Fold::Xor => simd::xor(a, b),
    }
}

/// The inclusive scan of each cluster. `last` is the cluster's size minus 1.
#[inline(always)]
pub(super) fn prefix_folds<T: Lane>(fold: Fold, mut sums: Words, last: u32, identity: Words) -> Words {
    // Each step adds the total of the lower half of a block to its upper half.
    for step in 0..WIDTH.ilog2() {
        let half = 1 << step;
        let is_upper = simd::equal((Uint::lane_ids() & (last & half)).0, splat(half));
        let total = simd::permute(sums, (Uint::lane_ids() & !half | (half - 1)).0);
        sums = combine::<T>(fold, sums, Words::select(is_upper, total, identity));
    }
    sums
}

/// Each lane gets the value of the lane before it, and the first of a cluster gets `otherwise`. `last` is
/// the cluster's size minus 1.
#[inline(always)]
pub(super) fn from_previous(words: Words, last: u32, otherwise: Words) -> Words {
    let inside = simd::greater_signed((Uint::lane_ids() & last).0, splat(0));
    Words::select(inside, simd::permute(words, (Uint::lane_ids() - 1).0), otherwise)
}
