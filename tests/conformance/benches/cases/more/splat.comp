#version 450
// Adds weighted points to the cells of a grid, and counts the heavy ones: atomics on a buffer.
layout(local_size_x = 256) in;
layout(binding = 0) buffer Out { uint heavy; uint heaviest; uint cells[128 * 128]; };
layout(binding = 1) readonly buffer In { vec4 points[]; };

void main() {
    vec4 point = points[gl_GlobalInvocationID.x];
    uvec2 cell = uvec2(point.xy * 128.0);
    uint weight = uint(point.z * point.w * 1000.0);
    atomicAdd(cells[cell.y * 128 + cell.x], weight);
    if (weight > 500) {
        atomicAdd(heavy, 1);
        atomicMax(heaviest, weight);
    }
}
