#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint total;

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id == 0) total = 0;
    barrier();
    if (id < 2) total = 7;
    if (!BUG) barrier();
    if (id >= 2) data.values[id] = total;
}
