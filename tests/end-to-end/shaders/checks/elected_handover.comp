#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint parts[8];
shared uint finished;

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id == 0) finished = 0;
    barrier();
    parts[id] = id + 1;
    if (!BUG) subgroupBarrier();
    if (subgroupElect()) {
        memoryBarrierShared();
        bool isLast = atomicAdd(finished, 1) == gl_NumSubgroups - 1;
        memoryBarrierShared();
        if (isLast) atomicAdd(data.values[0], parts[1] + parts[6]);
    }
}
