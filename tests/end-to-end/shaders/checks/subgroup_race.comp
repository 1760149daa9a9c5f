#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint tile[8];

void main() {
    uint id = gl_LocalInvocationIndex;
    tile[id] = id + 1;
    subgroupBarrier();
    data.values[id] = tile[id ^ (BUG ? gl_SubgroupSize : 1)];
}
