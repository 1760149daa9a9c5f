#version 460
// The same product as cooperative_product.comp, through tiles in workgroup memory.
#extension GL_EXT_shader_explicit_arithmetic_types : require
const uint SIZE = 256, TILE = 16;
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(binding = 0) readonly buffer Left { float16_t left[]; };
layout(binding = 1) readonly buffer Right { float16_t right[]; };
layout(binding = 2) writeonly buffer Product { float product[]; };
shared float left_tile[TILE][TILE], right_tile[TILE][TILE];

void main() {
    uvec2 own = gl_LocalInvocationID.xy, at = gl_GlobalInvocationID.xy;
    float sum = 0.0;
    for (uint k = 0; k < SIZE; k += TILE) {
        left_tile[own.y][own.x] = left[at.y * SIZE + k + own.x];
        right_tile[own.y][own.x] = right[(k + own.y) * SIZE + at.x];
        barrier();
        for (uint i = 0; i < TILE; i++) sum += left_tile[own.y][i] * right_tile[i][own.x];
        barrier();
    }
    product[at.y * SIZE + at.x] = sum;
}
