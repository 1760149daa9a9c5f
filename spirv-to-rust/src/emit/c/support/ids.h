/* The built-in inputs that say which invocation is running, and the operations on ballots. */

SR_FUNCTION uint32_t sr_chosen_subgroup_size(void) { return sr_thread.options.subgroup_size ? sr_thread.options.subgroup_size : 32; }

/* The only invocation of the only group. */
SR_FUNCTION sr_ids sr_ids_alone(sr_uvec3 local_size) {
    return (sr_ids){.subgroup_size = sr_chosen_subgroup_size(), .local_size = local_size, .num_workgroups = {1, 1, 1}};
}

SR_INLINE sr_uvec3 sr_local_invocation_id(const sr_ids *ids) { return ids->local_invocation_id; }
SR_INLINE sr_uvec3 sr_workgroup_id(const sr_ids *ids) { return ids->workgroup_id; }
SR_INLINE sr_uvec3 sr_num_workgroups(const sr_ids *ids) { return ids->num_workgroups; }
SR_INLINE uint32_t sr_invocation_id(const sr_ids *ids) { return ids->index; }
SR_INLINE uint32_t sr_subgroup_size(const sr_ids *ids) { return ids->subgroup_size; }
SR_INLINE uint32_t sr_subgroup_id(const sr_ids *ids) { return ids->index / ids->subgroup_size; }
SR_INLINE uint32_t sr_subgroup_local_invocation_id(const sr_ids *ids) { return ids->index & (ids->subgroup_size - 1); }

SR_INLINE uint32_t sr_local_invocation_index(const sr_ids *ids) {
    sr_uvec3 local = ids->local_invocation_id;
    return (local.z * ids->local_size.y + local.y) * ids->local_size.x + local.x;
}

SR_INLINE uint32_t sr_num_subgroups(const sr_ids *ids) {
    return (ids->local_size.x * ids->local_size.y * ids->local_size.z - 1) / ids->subgroup_size + 1;
}

/* In a render, the pixel's centre with the given depth and w. A w of 0 was left out, and becomes 1.
 * The two flags are OpenGL's execution modes. */
SR_INLINE sr_vec4 sr_frag_coord_in(const sr_ids *ids, bool origin_lower_left, bool pixel_center_integer, sr_vec4 given) {
    if (ids->group != SR_PIXELS) return given;
    float x = (float)(ids->workgroup_id.x + ids->index % 2), y = (float)(ids->workgroup_id.y + ids->index / 2);
    float center = pixel_center_integer ? 0.0f : 0.5f;
    if (origin_lower_left) y = (float)(ids->num_workgroups.y - 1) - y;
    return (sr_vec4){x + center, y + center, given.z, given.w == 0.0f ? 1.0f : given.w};
}

SR_INLINE sr_vec4 sr_frag_coord(const sr_ids *ids, sr_vec4 given) { return sr_frag_coord_in(ids, false, false, given); }

/* The bits of lanes `first` to `end - 1`. */
SR_FUNCTION sr_uvec4 sr_lanes(uint32_t first, uint32_t end) {
    uint64_t halves[2];
    for (uint32_t i = 0; i < 2; i++) {
        uint64_t below_end = sr_bit_field(0, end > 64 * i ? end - 64 * i : 0, 64);
        halves[i] = below_end & ~sr_bit_field(0, first > 64 * i ? first - 64 * i : 0, 64);
    }
    return (sr_uvec4){(uint32_t)halves[0], (uint32_t)(halves[0] >> 32), (uint32_t)halves[1], (uint32_t)(halves[1] >> 32)};
}

#define SR_LANE sr_subgroup_local_invocation_id(ids)
SR_INLINE sr_uvec4 sr_subgroup_eq_mask(const sr_ids *ids) { return sr_lanes(SR_LANE, SR_LANE + 1); }
SR_INLINE sr_uvec4 sr_subgroup_ge_mask(const sr_ids *ids) { return sr_lanes(SR_LANE, ids->subgroup_size); }
SR_INLINE sr_uvec4 sr_subgroup_gt_mask(const sr_ids *ids) { return sr_lanes(SR_LANE + 1, ids->subgroup_size); }
SR_INLINE sr_uvec4 sr_subgroup_le_mask(const sr_ids *ids) { return sr_lanes(0, SR_LANE + 1); }
SR_INLINE sr_uvec4 sr_subgroup_lt_mask(const sr_ids *ids) { return sr_lanes(0, SR_LANE); }

SR_FUNCTION sr_ids sr_current_ids(void) {
    return sr_thread.frame && sr_thread.frame->ids ? *sr_thread.frame->ids : sr_ids_alone((sr_uvec3){1, 1, 1});
}

SR_FUNCTION uint32_t sr_current_lane(void) { return sr_current_ids().index & (sr_current_ids().subgroup_size - 1); }

/* The bits of a ballot below lane `end`, from lane 64 * `half` on. */
SR_FUNCTION uint64_t sr_ballot_half(sr_uvec4 ballot, uint32_t end, bool half) {
    sr_uvec4 mask = sr_lanes(0, end);
    return half ? (uint64_t)(ballot.w & mask.w) << 32 | (ballot.z & mask.z) : (uint64_t)(ballot.y & mask.y) << 32 | (ballot.x & mask.x);
}

SR_FUNCTION uint32_t sr_ballot_count(sr_uvec4 ballot, uint32_t end) {
    return (uint32_t)(sr_bit_count(sr_ballot_half(ballot, end, 0)) + sr_bit_count(sr_ballot_half(ballot, end, 1)));
}

SR_FUNCTION bool sr_ballot_bit_extract(sr_uvec4 ballot, uint32_t lane) {
    return lane < 128 && (sr_ballot_half(ballot, 128, lane >= 64) >> lane % 64 & 1);
}

SR_FUNCTION bool sr_inverse_ballot(sr_uvec4 ballot) { return sr_ballot_bit_extract(ballot, sr_current_lane()); }
SR_FUNCTION uint32_t sr_ballot_bit_count(sr_uvec4 ballot) { return sr_ballot_count(ballot, sr_current_ids().subgroup_size); }
SR_FUNCTION uint32_t sr_ballot_inclusive_bit_count(sr_uvec4 ballot) { return sr_ballot_count(ballot, sr_current_lane() + 1); }
SR_FUNCTION uint32_t sr_ballot_exclusive_bit_count(sr_uvec4 ballot) { return sr_ballot_count(ballot, sr_current_lane()); }

SR_FUNCTION uint32_t sr_ballot_find_lsb(sr_uvec4 ballot) {
    uint32_t size = sr_current_ids().subgroup_size;
    uint64_t low = sr_ballot_half(ballot, size, 0), high = sr_ballot_half(ballot, size, 1);
    return (uint32_t)(low || !high ? sr_find_lsb(low) : 64 + sr_find_lsb(high));
}

SR_FUNCTION uint32_t sr_ballot_find_msb(sr_uvec4 ballot) {
    uint32_t size = sr_current_ids().subgroup_size;
    uint64_t low = sr_ballot_half(ballot, size, 0), high = sr_ballot_half(ballot, size, 1);
    return (uint32_t)(high ? 64 + sr_find_msb(high) : sr_find_msb(low));
}
