//! Operations on a ballot, which need no other invocation.

use super::ids::below;
use super::scheduler;
use crate::check::{Options, current};
use crate::math::UVec4;

/// The running invocation's lane and the size of its subgroup.
fn lane_and_size() -> (u32, u32) {
    scheduler::lane().map(|(lane, size)| (lane as u32, size as u32)).unwrap_or_else(|| {
        let size = Options::with_current(|options| options.chosen_subgroup_size());
        current::lane_and_subgroup_size(size)
    })
}

/// The bits of `ballot`, without those beyond the subgroup's size.
fn lanes_of(ballot: UVec4) -> u128 {
    ballot.to_array().into_iter().rev().fold(0, |bits, word| bits << 32 | u128::from(word)) & below(lane_and_size().1)
}

pub fn inverse_ballot(ballot: UVec4) -> bool {
    ballot_bit_extract(ballot, lane_and_size().0)
}

pub fn ballot_bit_extract(ballot: UVec4, lane: u32) -> bool {
    lane < 128 && ballot[lane as usize / 32] >> (lane % 32) & 1 != 0
}

pub fn ballot_bit_count(ballot: UVec4) -> u32 {
    lanes_of(ballot).count_ones()
}

pub fn ballot_inclusive_bit_count(ballot: UVec4) -> u32 {
    (lanes_of(ballot) & below(lane_and_size().0 + 1)).count_ones()
}

pub fn ballot_exclusive_bit_count(ballot: UVec4) -> u32 {
    (lanes_of(ballot) & below(lane_and_size().0)).count_ones()
}

/// All ones if no bit is set.
pub fn ballot_find_lsb(ballot: UVec4) -> u32 {
    match lanes_of(ballot) {
        0 => u32::MAX,
        lanes => lanes.trailing_zeros(),
    }
}

/// All ones if no bit is set.
pub fn ballot_find_msb(ballot: UVec4) -> u32 {
    lanes_of(ballot).checked_ilog2().unwrap_or(u32::MAX)
}
