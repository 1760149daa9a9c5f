#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint tile[8][64];

void main() {
    for (uint i = 0; i != 9; i += BUG ? 2 : 3) {
        data.values[0] += 1;
    }
    // Copying an array is no loop of the shader's.
    uint row[64] = tile[gl_LocalInvocationIndex];
}
