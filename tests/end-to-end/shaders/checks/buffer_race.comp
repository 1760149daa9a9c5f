#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    if (gl_LocalInvocationIndex > 0) return;
    if (BUG) data.values[0] += 1;
    else atomicAdd(data.values[0], 1);
}
