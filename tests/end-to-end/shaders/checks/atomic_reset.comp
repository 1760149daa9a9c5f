#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint total;

void main() {
    uint id = gl_LocalInvocationIndex;
    for (uint round = 0; round < 2; round++) {
        if (id == 0) atomicStore(total, 0u, gl_ScopeWorkgroup, 0, 0);
        barrier();
        atomicAdd(total, 1);
        barrier();
        data.values[id] += atomicLoad(total, gl_ScopeWorkgroup, 0, 0);
        if (!BUG) barrier();
    }
}
