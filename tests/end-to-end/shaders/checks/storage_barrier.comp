#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint tile[8];

void main() {
    uint id = gl_LocalInvocationIndex;
    tile[id] = id + 1;
    if (!BUG) barrier();
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    data.values[id] = tile[7 - id];
}
