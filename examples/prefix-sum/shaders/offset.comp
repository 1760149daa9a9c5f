#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// The second pass: adds the totals of the blocks before it to each value.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Sums { uint sums[]; };
layout(binding = 1) readonly buffer Totals { uint totals[]; };

void main() {
    uint share = 0;
    for (uint block = gl_SubgroupInvocationID; block < gl_WorkGroupID.x; block += gl_SubgroupSize) {
        share += totals[block];
    }
    uint offset = subgroupAdd(share);
    if (gl_GlobalInvocationID.x < sums.length()) sums[gl_GlobalInvocationID.x] += offset;
}
