#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint total;

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id == 7) total = 1;
    barrier();
    data.values[id] = total;
    if (!BUG) barrier();
    if (id == 7) total = 2;
}
