#version 460
// Sums the first row of a matrix. The bug takes it that one invocation holds that row.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { float data[]; };

void main() {
    coopmat<float, gl_ScopeSubgroup, 4, 4, gl_MatrixUseAccumulator> matrix, first_row;
    coopMatLoad(matrix, data, 0, 4, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(first_row, data, 16, 4, gl_CooperativeMatrixLayoutRowMajor);
    float sum = 0.0;
    for (int i = 0; i < matrix.length(); i++) sum += BUG ? matrix[i] : matrix[i] * first_row[i];
    if (!BUG) sum = subgroupAdd(sum);
    if (gl_LocalInvocationIndex == 3) data[32] = sum;
}
