#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
// 150 invocations leave a partial subgroup at most sizes.
layout(local_size_x = 150) in;
layout(binding = 0) buffer Data { uint values[]; } data;

uint active_count() {
    return subgroupBallotBitCount(subgroupBallot(true));
}

void main() {
    uint id = gl_LocalInvocationIndex;
    uint at = id * 8;
    data.values[at] = subgroupExclusiveAdd(id);
    // The same callee, met separately from each branch.
    if (id % 3 == 0) {
        data.values[at + 1] = active_count();
    } else {
        data.values[at + 1] = 1000 + active_count();
    }
    // Those who leave in the same iteration meet; all meet again after the loop.
    for (uint i = 0;; i++) {
        if (i == id % 4) {
            data.values[at + 2] = subgroupMax(id);
            break;
        }
    }
    data.values[at + 3] = active_count();
    data.values[at + 4] = subgroupShuffle(id, 0) + (subgroupElect() ? 1000 : 0);
    data.values[at + 5] = uint(subgroupMin(vec2(1.0, -float(id))).y * -1.0);
    data.values[at + 6] = subgroupBallotBitCount(gl_SubgroupGeMask) * 1000 + gl_NumSubgroups;
    data.values[at + 7] = uint(subgroupAllEqual(id / 8)) + 2 * uint(subgroupAny(id == 70));
}
