#version 450
// The discrete cosine transform of 8x8 blocks, by rows and then by columns in workgroup memory.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) writeonly buffer Out { float coefficients[]; };
layout(std430, binding = 1) readonly buffer In { float samples[]; };

shared float basis[8][8], block[8][8], rows[8][8];

void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint at = gl_GlobalInvocationID.y * 1024 + gl_GlobalInvocationID.x;
    basis[y][x] = cos(float((2 * x + 1) * y) * 0.19634954) * (y == 0 ? 0.35355339 : 0.5);
    block[y][x] = samples[at];
    barrier();
    float sum = 0.0;
    for (uint i = 0; i < 8; i++) sum += block[y][i] * basis[x][i];
    rows[y][x] = sum;
    barrier();
    sum = 4.0;
    for (uint i = 0; i < 8; i++) sum += rows[i][x] * basis[y][i];
    coefficients[at] = sum;
}
