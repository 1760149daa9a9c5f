#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { float values[]; } data;
shared float sums[64];

void main() {
    uint id = gl_LocalInvocationIndex;
    float sum = subgroupAdd(1.0);
    if (subgroupElect()) sums[gl_SubgroupID] = sum;
    barrier();
    if (id == 0) {
        for (uint i = 0; i < (BUG ? 2 : gl_NumSubgroups); i++) data.values[0] += sums[i];
    }
}
