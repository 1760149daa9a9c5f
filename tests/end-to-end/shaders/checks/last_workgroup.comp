#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

// The workgroup that finishes last sums what the others have left.
void main() {
    if (gl_LocalInvocationIndex > 0) return;
    data.values[2 + gl_WorkGroupID.x] = 10;
    if (!BUG) memoryBarrierBuffer();
    if (atomicAdd(data.values[0], 1) == 1) data.values[1] = data.values[2] + data.values[3];
}
