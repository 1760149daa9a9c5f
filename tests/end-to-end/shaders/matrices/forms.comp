#version 460
// Each subgroup, or the whole workgroup, fills a tile of its own in another way.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// glslang: -g --target-env vulkan1.3
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data {
    int8_t left[12 * 16];
    uint8_t right[16 * 20];
    int by_workgroup[12 * 20];
    int by_subgroup[32 * 12 * 20];
};
#define Left(scope) coopmat<int8_t, scope, 12, 16, gl_MatrixUseA>
#define Right(scope) coopmat<uint8_t, scope, 16, 20, gl_MatrixUseB>
#define Sum(scope) coopmat<int, scope, 12, 20, gl_MatrixUseAccumulator>
const int ROWS = gl_CooperativeMatrixLayoutRowMajor, COLUMNS = gl_CooperativeMatrixLayoutColumnMajor;

struct Factors {
    Left(gl_ScopeSubgroup) left[2];
    Right(gl_ScopeSubgroup) right;
};
Factors factors;

Sum(gl_ScopeSubgroup) twice_plus(Sum(gl_ScopeSubgroup) sum, int addend) {
    for (int i = 0; i < sum.length(); i++) sum[i] += addend;
    return sum * 2 - Sum(gl_ScopeSubgroup)(addend);
}

void main() {
    Left(gl_ScopeWorkgroup) a;
    Right(gl_ScopeWorkgroup) b;
    coopMatLoad(a, left, 0, 16, ROWS);
    coopMatLoad(b, right, 0, 16, COLUMNS);
    for (int i = 0; i < a.length(); i++) a[i] /= int8_t(2);
    coopMatStore(coopMatMulAdd(a, b, Sum(gl_ScopeWorkgroup)(5)), by_workgroup, 0, 20, ROWS);

    coopMatLoad(factors.left[0], left, 0, 16, ROWS);
    factors.left[1] = -factors.left[0] / Left(gl_ScopeSubgroup)(3);
    coopMatLoad(factors.right, right, 0, 16, COLUMNS);
    Sum(gl_ScopeSubgroup) sum = Sum(gl_ScopeSubgroup)(0);
    // Subgroups differ in their number of products, and one has more than any invocation runs ahead of the others.
    for (uint k = 0; k < (gl_SubgroupID == 0 ? 201 : gl_SubgroupID); k++) {
        sum = coopMatMulAdd(factors.left[k % 2], factors.right, sum);
    }
    coopMatStore(twice_plus(sum, 7), by_subgroup, gl_SubgroupID * 12 * 20, 12, COLUMNS);
}
