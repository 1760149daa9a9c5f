#version 450
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 4, local_size_y = 2) in;
layout(derivative_group_quadsNV) in;
layout(binding = 0) buffer Data { vec2 slopes[]; } data;

void main() {
    vec2 at = vec2(gl_LocalInvocationID.xy);
    float height = at.x * at.x + 10.0 * at.y;
    data.slopes[gl_LocalInvocationIndex] = vec2(dFdxFine(height), dFdyFine(height));
}
