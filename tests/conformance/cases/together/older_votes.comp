#version 460
// The votes and ballots from before SPIR-V 1.3, in a branch that the first lane of each subgroup skips.
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
layout(local_size_x = 24) in;
layout(set = 0, binding = 0) readonly buffer Source { uint words[]; };
layout(set = 0, binding = 1) writeonly buffer Result { uint rows[6][24]; };

void main() {
    uint lane = gl_LocalInvocationIndex, word = words[lane];
    bool odd = (word & 1u) != 0u;
    if (gl_SubGroupInvocationARB == 0u) return;
    rows[0][lane] = uint(ballotARB(odd));
    rows[1][lane] = readFirstInvocationARB(word);
    rows[2][lane] = readInvocationARB(word, 7u);
    rows[3][lane] = uint(allInvocationsARB(odd));
    rows[4][lane] = uint(anyInvocationARB(odd));
    rows[5][lane] = uint(allInvocationsEqualARB(odd));
}
