#version 460
// A function of each element's row and column, of a second matrix's element, and of a struct.
// glslang: -g --target-env vulkan1.3
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Source { int source[]; };
layout(binding = 1) writeonly buffer Result { int result[]; };

struct Weights { int row, column; };

int weighed(const uint row, const uint column, const int own, const int other, const Weights weights) {
    return int(row) * weights.row + int(column) * weights.column + own - other;
}

void main() {
    coopmat<int, gl_ScopeWorkgroup, 6, 8, gl_MatrixUseAccumulator> first, second, third;
    coopMatLoad(first, source, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(second, source, 4, 0, gl_CooperativeMatrixLayoutRowMajor);
    coopMatPerElementNV(third, first, weighed, second, Weights(source[1], source[2]));
    coopMatStore(third, result, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
}
