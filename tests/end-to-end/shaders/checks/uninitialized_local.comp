#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    uint id = gl_LocalInvocationIndex;
    uint scale;
    if (!BUG || id != 2) scale = 3;
    data.values[id] = scale * id;
}
