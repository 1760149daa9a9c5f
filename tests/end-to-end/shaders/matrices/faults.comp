#version 460
// `bug` chooses a mistake. With 0 there is none.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint bug; uint unused[3]; float numbers[]; };
shared float staged[64];
#define Matrix(use) coopmat<float, gl_ScopeSubgroup, 8, 8, use>
const int ROWS = gl_CooperativeMatrixLayoutRowMajor;

void main() {
    Matrix(gl_MatrixUseA) a;
    Matrix(gl_MatrixUseB) b;
    Matrix(gl_MatrixUseAccumulator) sum = Matrix(gl_MatrixUseAccumulator)(bug == 12 ? gl_SubgroupInvocationID : 0);
    if (bug != 1 || gl_LocalInvocationIndex != 9) staged[gl_LocalInvocationIndex] = bug == 2 ? 3e38 : 2.0;
    if (bug != 3) barrier();
    if (bug == 4 && gl_LocalInvocationIndex == 37) return;
    coopMatLoad(a, staged, 0, 8, ROWS);
    coopMatLoad(b, numbers, bug == 5 ? 2 : bug == 6 ? 136 : 0, bug == 7 ? 9 : 8, ROWS);
    sum = coopMatMulAdd(a, b, sum) * float(bug == 13 ? gl_SubgroupInvocationID : 1);
    sum[bug == 8 ? sum.length() : 0] += gl_SubgroupID;
    uint start = bug == 9 ? 64 : bug == 10 ? 132 : 64 + 64 * gl_SubgroupID;
    coopMatStore(sum, numbers, start, bug == 11 ? 0 : 8, ROWS);
}
