#version 450
layout(local_size_x = 4) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) coherent buffer Data { uint values[]; } data;

void main() {
    uint id = gl_LocalInvocationIndex;
    data.values[id] = id + 1;
    if (!BUG) memoryBarrierBuffer();
    barrier();
    data.values[4 + id] = data.values[3 - id];
}
