#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    for (uint i = 0; i < 2; i++) {
        uint weight;
        if (i == 0 || !BUG) weight = 3;
        data.values[gl_LocalInvocationIndex] += weight;
    }
}
