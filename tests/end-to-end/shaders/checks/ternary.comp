#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint tile[8];

void main() {
    uint id = gl_LocalInvocationIndex;
    tile[id] = id;
    barrier();
    uint left = tile[id - 1];
    data.values[id] = id > 0 || BUG ? 2 * left + 1 : 0;
}
