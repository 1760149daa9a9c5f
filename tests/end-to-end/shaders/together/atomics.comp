#version 450
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Totals { uint64_t wide; float sum; float least; int most; uint8_t bytes[]; } totals;
shared int group_most;

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (gl_LocalInvocationIndex == 0) group_most = -1000000;
    barrier();
    atomicMax(group_most, int(id) - 100000);
    atomicAdd(totals.wide, 0xffffffffUL);
    atomicAdd(totals.sum, 0.5);
    atomicMin(totals.least, -float(id));
    // Neighbouring bytes belong to different workgroups.
    totals.bytes[gl_LocalInvocationIndex * gl_NumWorkGroups.x + gl_WorkGroupID.x] = uint8_t(7);
    barrier();
    if (gl_LocalInvocationIndex == 0) atomicMax(totals.most, group_most);
}
