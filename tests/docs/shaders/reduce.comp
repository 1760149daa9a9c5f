#version 450
layout(constant_id = 0) const uint BLOCK = 32;
layout(local_size_x = 32, local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Src { uint data[]; } src;
layout(binding = 1) buffer Dst { uint sums[]; } dst;
shared uint partial[BLOCK];

void main() {
    uint id = gl_LocalInvocationIndex;
    partial[id] = src.data[gl_GlobalInvocationID.x];
    for (uint stride = BLOCK / 2; stride > 0; stride /= 2) {
        barrier();
        if (id < stride) partial[id] += partial[id + stride];
    }
    if (id == 0) dst.sums[gl_WorkGroupID.x] = partial[0];
}
