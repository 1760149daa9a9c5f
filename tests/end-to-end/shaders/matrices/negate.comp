#version 460
// Negates a matrix, one element at a time.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { int numbers[]; };

void main() {
    coopmat<int, gl_ScopeSubgroup, 2, 4, gl_MatrixUseA> m;
    coopMatLoad(m, numbers, 0, 4, 0);
    for (int i = 0; i < m.length(); i++) {
        m[i] = -m[i];
    }
    coopMatStore(m, numbers, 0, 4, 0);
}
