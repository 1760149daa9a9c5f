//! Barriers, and the operations of subgroups, quads and workgroups.
//!
//! Where the specification leaves a read from an inactive invocation undefined, it gives zero.

use super::fold::{Fold, Foldable};
use super::scheduler::{Collective, LaneValues, Published, Scope, Step, take_part, wait_at_barrier};
use crate::check::{Check, current, device};
use crate::direct::DirectCell;
use crate::math::convert::{Components, Scalar};
use crate::math::{UVec4, uvec4};
use crate::memory::words::{Bits, from_bits, to_bits};

/// A cluster that is larger than any group.
pub(crate) const WHOLE_GROUP: usize = 1 << 30;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn barrier(step: &Step) {
    wait_at_barrier(Scope::Workgroup, step);
}

pub fn subgroup_barrier(step: &Step) {
    wait_at_barrier(Scope::Subgroup, step);
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn exchange<T: Components, R: Components>(
    scope: Scope,
    value: T,
    step: &Step,
    pick: impl Fn(&LaneValues) -> Bits,
) -> R {
    from_bits(take_part(scope, step, Collective::Exchange, to_bits(value), pick))
}

/// The value of the lane that `source` picks.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_lane<T: Components>(value: T, step: &Step, source: impl Fn(&LaneValues) -> Option<usize>) -> T {
    let read = |lanes: &LaneValues| source(lanes).and_then(|lane| lanes.get(lane)).unwrap_or_else(|| inactive(step));
    exchange(Scope::Subgroup, value, step, read)
}

/// What an inactive lane gives. The checks that see every operation would fault on what is made of garbage,
/// even if nobody uses that.
fn inactive(step: &Step) -> Bits {
    let is_checked =
        || step.site.source.checks & Check::bits(&[Check::InactiveLane, Check::Nan, Check::Undefined]) != 0;
    match device::unset_word() {
        word if word == 0 || is_checked() => Bits::default(),
        word => [u64::from(word) * 0x1_0000_0001; 4],
    }
}

fn first_active(lanes: &LaneValues) -> Option<usize> {
    (0..lanes.count()).find(|&lane| lanes.is_active(lane))
}

pub fn subgroup_elect(step: &Step) -> bool {
    exchange(Scope::Subgroup, false, step, |lanes| to_bits(first_active(lanes) == Some(lanes.lane)))
}

pub fn subgroup_all(condition: bool, step: &Step) -> bool {
    subgroup_reduce(Fold::And, condition, step)
}

pub fn subgroup_any(condition: bool, step: &Step) -> bool {
    subgroup_reduce(Fold::Or, condition, step)
}

pub fn subgroup_all_equal<T: Components>(value: T, step: &Step) -> bool {
    exchange(Scope::Subgroup, value, step, |lanes| {
        to_bits((0..lanes.count()).filter_map(|lane| lanes.get(lane)).all(|other| from_bits::<T>(other) == value))
    })
}

/// As [`subgroup_all_equal`]. In a render or a draw, the value must also be what earlier groups have had at this point.
pub fn draw_all_equal<T: Components>(value: T, step: &Step) -> bool {
    subgroup_all_equal(value, step) && super::scheduler::is_as_in_earlier_groups(to_bits(value))
}

pub fn subgroup_ballot(condition: bool, step: &Step) -> UVec4 {
    let lane = super::scheduler::lane().map_or(0, |(lane, _)| lane);
    let mut bit = uvec4(0, 0, 0, 0);
    bit[lane / 32] = u32::from(condition) << (lane % 32);
    subgroup_reduce(Fold::Or, bit, step)
}

pub fn subgroup_broadcast_first<T: Components>(value: T, step: &Step) -> T {
    read_lane(value, step, first_active)
}

pub fn subgroup_shuffle<T: Components>(value: T, lane: u32, step: &Step) -> T {
    read_lane(value, step, |_| Some(lane as usize))
}

pub fn subgroup_shuffle_xor<T: Components>(value: T, mask: u32, step: &Step) -> T {
    read_lane(value, step, |lanes| Some(lanes.lane ^ mask as usize))
}

pub fn subgroup_shuffle_up<T: Components>(value: T, delta: u32, step: &Step) -> T {
    read_lane(value, step, |lanes| lanes.lane.checked_sub(delta as usize))
}

pub fn subgroup_shuffle_down<T: Components>(value: T, delta: u32, step: &Step) -> T {
    read_lane(value, step, |lanes| lanes.lane.checked_add(delta as usize))
}

/// A `cluster` of 0 is the whole subgroup.
pub fn subgroup_rotate<T: Components>(value: T, delta: u32, cluster: u32, step: &Step) -> T {
    read_lane(value, step, |lanes| {
        let mask = if cluster == 0 { lanes.subgroup_size.unwrap_or(1) } else { cluster as usize } - 1;
        Some(lanes.lane & !mask | lanes.lane.wrapping_add(delta as usize) & mask)
    })
}

pub fn quad_broadcast<T: Components>(value: T, lane: u32, step: &Step) -> T {
    read_lane(value, step, |lanes| (lane < 4).then_some(lanes.lane & !3 | lane as usize))
}

/// `direction` is 0 for horizontal, 1 for vertical and 2 for diagonal.
pub fn quad_swap<T: Components>(value: T, direction: u32, step: &Step) -> T {
    subgroup_shuffle_xor(value, direction % 3 + 1, step)
}

pub fn quad_all(condition: bool, step: &Step) -> bool {
    subgroup_clustered(Fold::And, condition, 4, step)
}

pub fn quad_any(condition: bool, step: &Step) -> bool {
    subgroup_clustered(Fold::Or, condition, 4, step)
}

/// Which active lanes' values are folded into an invocation's result.
#[derive(Clone, Copy)]
pub(crate) enum ScanRange {
    /// Those in its cluster of this size, a power of two. A reduction has one cluster, `WHOLE_GROUP`.
    Cluster(usize),
    Inclusive,
    Exclusive,
}

/// Replaces the values of the active lanes by their inclusive scan, which starts anew in each cluster.
fn scan_in_place<T: Components<Scalar: Foldable>>(lanes: &[Published], fold: Fold, cluster: usize) {
    let (mut so_far, mut lane) = (None::<T>, 0);
    while lane < lanes.len() {
        let Published { is_active, value } = &lanes[lane];
        if lane & (cluster - 1) == 0 {
            so_far = None;
        }
        if is_active.read() {
            let mut own: T = from_bits(value.read());
            if let Some(sum) = so_far {
                own = T::from_fn(|i| sum.component(i).fold(fold, own.component(i)));
                value.write(to_bits(own));
            }
            so_far = Some(own);
        }
        lane += 1;
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn scan<T: Components<Scalar: Foldable>>(scope: Scope, range: ScanRange, fold: Fold, value: T, step: &Step) -> T {
    let cluster = if let ScanRange::Cluster(size) = range { size } else { WHOLE_GROUP };
    let collective = Collective::Scan { scan: scan_in_place::<T>, fold, cluster };
    from_bits(take_part(scope, step, collective, to_bits(value), |lanes| {
        let start = lanes.lane & !(cluster - 1);
        let end = match range {
            ScanRange::Cluster(size) => start + size,
            ScanRange::Inclusive => lanes.lane + 1,
            ScanRange::Exclusive => lanes.lane,
        };
        lanes.last_in(start, end, T::Scalar::identity(fold).to_raw())
    }))
}

macro_rules! scans {
    ($($name:ident: $scope:ident, $range:expr;)+) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name<T: Components<Scalar: Foldable>>(fold: Fold, value: T, step: &Step) -> T {
            scan(Scope::$scope, $range, fold, value, step)
        }
    )+};
}

scans! {
    subgroup_reduce: Subgroup, ScanRange::Cluster(WHOLE_GROUP);
    subgroup_inclusive: Subgroup, ScanRange::Inclusive;
    subgroup_exclusive: Subgroup, ScanRange::Exclusive;
    workgroup_reduce: Workgroup, ScanRange::Cluster(WHOLE_GROUP);
    workgroup_inclusive: Workgroup, ScanRange::Inclusive;
    workgroup_exclusive: Workgroup, ScanRange::Exclusive;
}

#[inline]
pub fn subgroup_clustered<T: Components<Scalar: Foldable>>(fold: Fold, value: T, size: u32, step: &Step) -> T {
    scan(Scope::Subgroup, ScanRange::Cluster((size as usize).min(WHOLE_GROUP).next_power_of_two()), fold, value, step)
}

pub fn workgroup_broadcast<T: Components>(value: T, local_index: u32, step: &Step) -> T {
    exchange(Scope::Workgroup, value, step, |lanes| {
        let source = current::group().index_from_local_index(local_index);
        source.and_then(|source| lanes.get(source as usize)).unwrap_or_default()
    })
}
