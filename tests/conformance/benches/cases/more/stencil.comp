#version 450
// One step of diffusion on a grid: neighbouring loads, and hardly any arithmetic.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) writeonly buffer Out { float next[]; };
layout(binding = 1) readonly buffer In { float heat[]; };

const int SIZE = 2048;

float at(ivec2 cell) {
    cell = clamp(cell, 0, SIZE - 1);
    return heat[cell.y * SIZE + cell.x];
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    float around = at(cell + ivec2(1, 0)) + at(cell - ivec2(1, 0)) + at(cell + ivec2(0, 1)) + at(cell - ivec2(0, 1));
    next[cell.y * SIZE + cell.x] = mix(at(cell), around / 4.0, 0.5);
}
