#version 460
// Atomic minima and maxima of floats, whose order differs from that of their bits when they are negative.
// Each invocation has two cells of its own, and all share two more.
#extension GL_EXT_shader_atomic_float2 : require
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) readonly buffer Source { float numbers[]; };
layout(set = 0, binding = 1) buffer Result { float least, most, lower[8], higher[8], before[8][2]; };

void main() {
    uint lane = gl_LocalInvocationIndex;
    float number = numbers[lane];
    atomicMin(least, number);
    atomicMax(most, number);
    before[lane][0] = atomicMin(lower[lane], number);
    before[lane][1] = atomicMax(higher[lane], number);
}
