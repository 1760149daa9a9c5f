#version 450
// Walks rays through a grid of bits, from cell to cell, until one is set.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) writeonly buffer Out { uint steps[]; };
layout(std430, binding = 1) readonly buffer In { uint grid[]; };

void main() {
    vec3 direction = vec3((vec2(gl_GlobalInvocationID.xy) + 0.37) / 512.0 - 0.5, 1.0), span = abs(1.0 / direction);
    ivec3 cell = ivec3(32, 32, 0);
    vec3 next = span * 0.5;
    uint count = 0;
    for (; count < 60; count++) {
        if ((grid[(cell.z & 63) * 128 + (cell.y & 63) * 2 + (cell.x >> 5 & 1)] >> (cell.x & 27) & 31) == 0) break;
        int axis = next.x < next.y ? (next.x < next.z ? 0 : 2) : (next.y < next.z ? 1 : 2);
        cell[axis] += int(sign(direction[axis]));
        next[axis] += span[axis];
    }
    steps[gl_GlobalInvocationID.y * 512 + gl_GlobalInvocationID.x] = count;
}
