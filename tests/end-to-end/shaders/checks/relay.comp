#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint tile[4];
shared uint ready;

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id == 0) ready = 0;
    barrier();
    if (id < 4) {
        tile[id] = id + 1;
        if (!BUG) subgroupBarrier();
        subgroupAll(true);
        if (id == 0) atomicStore(ready, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
    } else if (atomicLoad(ready, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire) == 1) {
        atomicAdd(data.values[0], tile[id - 4]);
    }
}
