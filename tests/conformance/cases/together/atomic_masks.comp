#version 460
// atomicAnd, atomicOr and the atomic sum of floats return what the cell held before.
#extension GL_EXT_shader_atomic_float : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) readonly buffer Source { uint masks[4]; float numbers[4]; };
layout(set = 0, binding = 1) buffer Result { uint cleared[4], filled[4]; float sums[4]; uint before[4][3]; };

void main() {
    uint lane = gl_LocalInvocationIndex;
    before[lane][0] = atomicAnd(cleared[lane], masks[lane]);
    before[lane][1] = atomicOr(filled[lane], masks[lane]);
    before[lane][2] = floatBitsToUint(atomicAdd(sums[lane], numbers[lane]));
}
