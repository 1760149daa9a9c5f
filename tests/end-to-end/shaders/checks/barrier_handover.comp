#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 2) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) coherent buffer Data { uint values[]; } data;
shared bool isLast;

void sync() {
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice,
                   gl_StorageSemanticsBuffer | gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}

void main() {
    data.values[2 + gl_GlobalInvocationID.x] = gl_GlobalInvocationID.x + 1;
    if (!BUG) sync();
    if (gl_LocalInvocationIndex == 0) isLast = atomicAdd(data.values[0], 1) == gl_NumWorkGroups.x - 1;
    sync();
    if (isLast && gl_LocalInvocationIndex == 0) {
        data.values[1] = data.values[2] + data.values[3] + data.values[4] + data.values[5];
    }
}
