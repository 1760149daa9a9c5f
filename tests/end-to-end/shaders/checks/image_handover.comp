#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) coherent buffer Data { uint values[]; } data;
layout(binding = 1, r32ui) coherent uniform uimage2D finished;

void main() {
    data.values[gl_WorkGroupID.x] = 5;
    if (!BUG) memoryBarrier();
    if (imageAtomicAdd(finished, ivec2(0), 1) == 1) {
        memoryBarrier();
        data.values[2] = data.values[0] + data.values[1];
    }
}
