#version 460
// Each subgroup makes one tile of the product of two square matrices.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint TILE = 16;
const uint SIZE = 256;
layout(binding = 0) readonly buffer Left { float16_t left[]; };
layout(binding = 1) readonly buffer Right { float16_t right[]; };
layout(binding = 2) writeonly buffer Product { float product[]; };

void main() {
    uint row = gl_WorkGroupID.y * TILE, column = gl_WorkGroupID.x * TILE;
    coopmat<float, gl_ScopeSubgroup, TILE, TILE, gl_MatrixUseAccumulator> sum =
        coopmat<float, gl_ScopeSubgroup, TILE, TILE, gl_MatrixUseAccumulator>(0.0);
    for (uint k = 0; k < SIZE; k += TILE) {
        coopmat<float16_t, gl_ScopeSubgroup, TILE, TILE, gl_MatrixUseA> a;
        coopmat<float16_t, gl_ScopeSubgroup, TILE, TILE, gl_MatrixUseB> b;
        coopMatLoad(a, left, row * SIZE + k, SIZE, gl_CooperativeMatrixLayoutRowMajor);
        coopMatLoad(b, right, k * SIZE + column, SIZE, gl_CooperativeMatrixLayoutRowMajor);
        sum = coopMatMulAdd(a, b, sum);
    }
    coopMatStore(sum, product, row * SIZE + column, SIZE, gl_CooperativeMatrixLayoutRowMajor);
}
