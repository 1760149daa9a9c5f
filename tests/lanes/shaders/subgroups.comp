#version 450
// Every family of subgroup operations, with some invocations absent.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 36, local_size_y = 2) in;
struct Results { uvec4 ballot; uint words[12]; vec2 sums; };
layout(binding = 0) buffer Out { Results results[]; };

void main() {
    uint own = gl_LocalInvocationIndex, value = own * 2654435761u + gl_WorkGroupID.x;
    if (own % 7 == 3 || own / 16 == 2) return;
    uvec4 ballot = subgroupBallot(value % 3 == 0);
    results[gl_WorkGroupID.x * 72 + own] = Results(
        ballot,
        uint[](
            subgroupInclusiveAdd(value), subgroupExclusiveXor(value), uint(subgroupMin(int(value))),
            subgroupClusteredMax(value, 2), subgroupBroadcastFirst(value), subgroupShuffle(value, value % 40),
            subgroupShuffleDown(value, 3), subgroupQuadSwapDiagonal(value), subgroupQuadBroadcast(value, 1),
            subgroupBallotExclusiveBitCount(ballot) + 256 * subgroupBallotBitCount(ballot),
            uint(subgroupElect()) + 2 * uint(subgroupAny(own == 20)) + 4 * uint(subgroupAllEqual(own / 8)),
            gl_SubgroupID * 256 + gl_SubgroupInvocationID + gl_SubgroupLtMask.x),
        vec2(subgroupAdd(1.0 / float(own + 1)), subgroupInclusiveAdd(sqrt(float(own)))));
}
