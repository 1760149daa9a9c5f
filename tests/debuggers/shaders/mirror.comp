#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint tile[64];

void main() {
    uint id = gl_GlobalInvocationID.x;
    tile[id % 64] = data.values[id];
    barrier();
    uint mirrored = tile[63 - id % 64];
    data.values[id] = mirrored;
}
