#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id == 0) {
        data.values[0] = 1;
    }
    if (id > 100) {
        data.values[0] = 2;
    }
    for (uint i = 0; i < id; i++) {
        data.values[id] += i;
    }
}
