//! The built-in inputs of a compute shader's gang.

use std::cell::Cell;

use super::simd::WIDTH;
use super::value::{Lanes, Mask, Varied, Varying, first_lanes, splat};
use crate::exec::ids::Ids as ScalarIds;
use crate::math::scalar::inline_fns;
use crate::math::{UVec3, UVec4};

/// The ids of one gang. Those that are the same in every workgroup are computed once, by the scalar `Ids`.
pub struct Ids<'a> {
    /// Each lane's ids, as they are in the first workgroup.
    scalar: [ScalarIds; WIDTH],
    /// The lanes that have an invocation.
    pub(super) present: Mask,
    local_id: Varying<UVec3>,
    local_index: Lanes<u32>,
    subgroup: Lanes<u32>,
    lane_in_subgroup: Lanes<u32>,
    workgroup: &'a Cell<[u32; 3]>,
}

impl<'a> Ids<'a> {
    /// `invocations` are at most one for each lane.
    pub(super) fn new(invocations: &[ScalarIds], workgroup: &'a Cell<[u32; 3]>) -> Self {
        // A lane without an invocation repeats the last one's ids. Its addresses then stay near the
        // others', and loads stay on the fast path.
        let scalar = std::array::from_fn(|lane| invocations[lane.min(invocations.len() - 1)]);
        Self {
            present: Mask::from_bits(first_lanes(invocations.len())),
            local_id: by_lane(&scalar, ScalarIds::local_invocation_id),
            local_index: by_lane(&scalar, ScalarIds::local_invocation_index),
            subgroup: by_lane(&scalar, ScalarIds::subgroup_id),
            lane_in_subgroup: by_lane(&scalar, ScalarIds::subgroup_local_invocation_id),
            scalar,
            workgroup,
        }
    }

    inline_fns! {
        pub fn workgroup_id(&self) -> UVec3 = self.workgroup.get().into();
        pub fn num_workgroups(&self) -> UVec3 = self.scalar[0].num_workgroups();
        pub fn num_subgroups(&self) -> u32 = self.scalar[0].num_subgroups();
        pub fn subgroup_size(&self) -> u32 = self.scalar[0].subgroup_size();

        pub fn global_invocation_id(&self) -> Varying<UVec3> = splat(self.workgroup_id() * UVec3::from(self.scalar[0].size)) + self.local_id;
        pub fn local_invocation_id(&self) -> Varying<UVec3> = self.local_id;
        pub fn local_invocation_index(&self) -> Lanes<u32> = self.local_index;
        pub fn subgroup_id(&self) -> Lanes<u32> = self.subgroup;
        pub fn subgroup_local_invocation_id(&self) -> Lanes<u32> = self.lane_in_subgroup;
        pub fn invocation_id(&self) -> Lanes<u32> = by_lane(&self.scalar, ScalarIds::invocation_id);
        pub fn subgroup_eq_mask(&self) -> Varying<UVec4> = by_lane(&self.scalar, ScalarIds::subgroup_eq_mask);
        pub fn subgroup_ge_mask(&self) -> Varying<UVec4> = by_lane(&self.scalar, ScalarIds::subgroup_ge_mask);
        pub fn subgroup_gt_mask(&self) -> Varying<UVec4> = by_lane(&self.scalar, ScalarIds::subgroup_gt_mask);
        pub fn subgroup_le_mask(&self) -> Varying<UVec4> = by_lane(&self.scalar, ScalarIds::subgroup_le_mask);
        pub fn subgroup_lt_mask(&self) -> Varying<UVec4> = by_lane(&self.scalar, ScalarIds::subgroup_lt_mask);
    }
}

fn by_lane<V: Varied>(scalar: &[ScalarIds; WIDTH], id: impl Fn(&ScalarIds) -> V::Uniform) -> V {
    let mut lanes = V::zero();
    for (lane, ids) in scalar.iter().enumerate() {
        lanes.set_lane(lane, id(ids));
    }
    lanes
}
