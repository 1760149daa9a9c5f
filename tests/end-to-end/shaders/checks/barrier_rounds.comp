#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    uint id = gl_LocalInvocationIndex;
    for (uint round = 0; round < 2; round++) {
        if (round == (BUG ? id % 2 : 1)) barrier();
        data.values[id] += round;
    }
}
