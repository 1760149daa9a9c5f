#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data {
    float16_t halves[16];
    bfloat16_t wide[2];
    floate4m3_t precise_bytes[2];
    floate5m2_t ranged_bytes[2];
};

void main() {
    coopmat<float16_t, gl_ScopeSubgroup, 2, 8, gl_MatrixUseA> tile;
    coopMatLoad(tile, halves, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopmat<int, gl_ScopeSubgroup, 2, 2, gl_MatrixUseB> marks = coopmat<int, gl_ScopeSubgroup, 2, 2, gl_MatrixUseB>(7);
    coopmat<int, gl_ScopeSubgroup, 1, 4, gl_MatrixUseB> line = coopmat<int, gl_ScopeSubgroup, 1, 4, gl_MatrixUseB>(3);
    bf16vec2 pair = bf16vec2(wide[0], wide[1]);
    for (int i = 0; i < tile.length(); i++) {
        tile[i] = -tile[i];
    }
    if (gl_LocalInvocationIndex == 1u) {
        marks[0] = 1;
    }
    coopMatStore(tile, halves, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
}
