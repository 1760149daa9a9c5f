#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// The first pass: an inclusive sum within each block of 128 values, and each block's total.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Numbers { uint values[]; } numbers;
layout(binding = 1) writeonly buffer Blocks { uint totals[]; } blocks;
shared uint subgroup_totals[128];

void main() {
    uint id = gl_GlobalInvocationID.x;
    bool inside = id < numbers.values.length();
    uint sum = subgroupInclusiveAdd(inside ? numbers.values[id] : 0);
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) subgroup_totals[gl_SubgroupID] = sum;
    barrier();

    for (uint before = 0; before < gl_SubgroupID; before++) sum += subgroup_totals[before];
    if (inside) numbers.values[id] = sum;
    if (gl_LocalInvocationIndex == 127) blocks.totals[gl_WorkGroupID.x] = sum;
}
