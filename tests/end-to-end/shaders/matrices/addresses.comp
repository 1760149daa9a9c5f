#version 460
// Transposes a matrix in place, through its address.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32) in;
layout(buffer_reference, buffer_reference_align = 16) buffer Packed { uvec2 words[]; };
layout(push_constant) uniform Arguments { Packed matrix; };

void main() {
    coopmat<float16_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> tile;
    coopMatLoad(tile, matrix.words, 0, 2, gl_CooperativeMatrixLayoutRowMajor);
    subgroupBarrier();
    coopMatStore(tile, matrix.words, 0, 2, gl_CooperativeMatrixLayoutColumnMajor);
}
