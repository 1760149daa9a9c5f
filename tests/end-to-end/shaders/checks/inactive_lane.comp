#version 450
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id >= 6) return;
    uint above = subgroupShuffleDown(id + 1, 1) * 2;
    data.values[id] = BUG || id < 5 ? above : 0;
}
