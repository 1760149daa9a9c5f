#version 450
// Transposes a matrix through padded tiles in workgroup memory.
layout(local_size_x = 16, local_size_y = 16) in;
layout(std430, binding = 0) writeonly buffer Out { float transposed[]; };
layout(std430, binding = 1) readonly buffer In { float matrix[]; };
shared float tile[16][17];

void main() {
    uvec2 own = gl_LocalInvocationID.xy, to = gl_WorkGroupID.yx * 16 + own;
    tile[own.y][own.x] = matrix[gl_GlobalInvocationID.y * 2000 + gl_GlobalInvocationID.x];
    barrier();
    transposed[to.y * 2000 + to.x] = tile[own.x][own.y];
}
