#version 450
// The softmax of rows of 1024 floats: reductions over subgroups and through workgroup memory.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { float shares[]; };
layout(binding = 1) readonly buffer In { float scores[]; };

shared float partial[2][32];

void main() {
    uint first = gl_WorkGroupID.x * 1024 + gl_LocalInvocationID.x;
    float own[8], highest = -1e30, sum = 0.0;
    for (uint i = 0; i < 8; i++) highest = max(highest, own[i] = 8.0 * scores[first + 128 * i]);
    highest = subgroupMax(highest);
    if (subgroupElect()) partial[0][gl_SubgroupID] = highest;
    barrier();
    for (uint i = 0; i < gl_NumSubgroups; i++) highest = max(highest, partial[0][i]);
    for (uint i = 0; i < 8; i++) sum += own[i] = exp(own[i] - highest);
    sum = subgroupAdd(sum);
    if (subgroupElect()) partial[1][gl_SubgroupID] = sum;
    barrier();
    sum = 0.0;
    for (uint i = 0; i < gl_NumSubgroups; i++) sum += partial[1][i];
    for (uint i = 0; i < 8; i++) shares[first + 128 * i] = own[i] / sum;
}
