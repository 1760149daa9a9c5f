#version 450
// A matrix of 4-bit weights times a vector: a workgroup for each row, and a tree of sums.
layout(local_size_x = 32) in;
layout(std430, binding = 0) writeonly buffer Out { float products[]; };
layout(std430, binding = 1) readonly buffer Weights { uint weights[]; };
layout(std430, binding = 2) readonly buffer In { vec4 values[]; };

shared float sums[32];

void main() {
    uint own = gl_LocalInvocationID.x;
    float sum = 0.0;
    for (uint i = own; i < 512; i += 32) {
        uvec4 bytes = uvec4(weights[gl_WorkGroupID.x * 512 + i]) >> uvec4(0, 8, 16, 24);
        sum += dot(vec4(bytes & 15), values[2 * i]) + dot(vec4(bytes >> 4 & 15), values[2 * i + 1]);
    }
    sums[own] = sum;
    for (uint span = 16; span > 0; span /= 2) {
        barrier();
        if (own < span) sums[own] += sums[own + span];
    }
    if (own == 0) products[gl_WorkGroupID.x] = sums[0];
}
