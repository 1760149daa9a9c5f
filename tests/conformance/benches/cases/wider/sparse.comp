#version 450
// A sparse matrix times a vector: rows of different lengths, and loads from anywhere.
layout(local_size_x = 64) in;
layout(std430, binding = 0) writeonly buffer Out { float products[]; };
layout(std430, binding = 1) readonly buffer Columns { uint columns[]; };
layout(std430, binding = 2) readonly buffer Values { float values[]; };

void main() {
    uint row = gl_GlobalInvocationID.x, first = row * 16, end = first + 4 + columns[first] % 13;
    float sum = 0.0;
    for (uint i = first; i < end; i++) sum += values[i] * values[columns[i] >> 18];
    products[row] = sum;
}
