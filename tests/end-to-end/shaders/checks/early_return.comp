#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint tile[8];

void main() {
    uint id = gl_LocalInvocationIndex;
    if (BUG && id >= 6) return;
    tile[id] = id;
    barrier();
    if (id < 6) data.values[id] = tile[5 - id];
}
