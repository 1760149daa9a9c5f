#version 450
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uvec2 results[]; } data;

void main() {
    uint own = gl_LocalInvocationIndex;
    data.results[own] = uvec2(subgroupQuadSwapDiagonal(10 + own), gl_SubgroupSize);
}
