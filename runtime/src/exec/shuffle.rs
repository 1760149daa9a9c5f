//! Pseudo-random permutations for `Options::shuffle`, computed item by item without a table.

use crate::scramble::scramble;

/// Item `index` of the order of `0..count` that `seed` picks. Without a seed it is `index`.
#[inline]
pub(crate) fn nth(seed: Option<u64>, count: u64, index: u64) -> u64 {
    match seed {
        Some(seed) if count > 1 => permute(seed, count, index),
        _ => index,
    }
}

/// A Feistel network permutes the numbers below a power of four. Applying it again until the value is below
/// `count` (cycle walking) makes that a permutation of `0..count`.
#[inline(never)]
fn permute(seed: u64, count: u64, index: u64) -> u64 {
    let half = (count - 1).ilog2() / 2 + 1;
    let mask = (1 << half) - 1;
    let mut value = index;
    loop {
        let (mut left, mut right) = (value >> half, value & mask);
        for round in 0..4 {
            (left, right) = (right, left ^ scramble(scramble(seed) ^ right << 2 ^ round) & mask);
        }
        value = left << half | right;
        if value < count {
            return value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::nth;

    #[test]
    fn every_order_is_a_permutation() {
        for count in 1..70 {
            for seed in 0..8 {
                let mut order: Vec<u64> = (0..count).map(|i| nth(Some(seed), count, i)).collect();
                order.sort_unstable();
                assert!(order.into_iter().eq(0..count), "seed {seed}, count {count}");
            }
        }
    }

    #[test]
    fn anything_can_come_first() {
        for count in 2..10 {
            assert!((0..count).all(|first| (0..200).any(|seed| nth(Some(seed), count, 0) == first)));
        }
    }
}
