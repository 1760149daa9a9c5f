#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    uint id = gl_LocalInvocationIndex;
    data.values[id] = 1 + data.values[BUG ? id + 1 : id];
}
