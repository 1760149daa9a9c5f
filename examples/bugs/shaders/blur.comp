#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const bool FIXED = false;
layout(binding = 0) buffer Row { float texels[]; } row;
shared float tile[64];

void main() {
    uint id = gl_LocalInvocationIndex;
    tile[id] = row.texels[gl_GlobalInvocationID.x];
    if (FIXED) barrier();
    row.texels[gl_GlobalInvocationID.x] = 0.5 * (tile[id] + tile[max(id, 1) - 1]);
}
