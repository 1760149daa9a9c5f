#version 450
// The sum of each 512 values, by a tree in workgroup memory.
layout(local_size_x = 256) in;
layout(std430, binding = 0) writeonly buffer Out { float sums[]; };
layout(std430, binding = 1) readonly buffer In { float values[]; };
shared float partial[256];

void main() {
    uint own = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * 512 + own;
    partial[own] = values[first] + values[first + 256];
    barrier();
    for (uint width = 128; width > 0; width >>= 1) {
        if (own < width) partial[own] += partial[own + width];
        barrier();
    }
    if (own == 0) sums[gl_WorkGroupID.x] = partial[0];
}
