#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_ARB_shader_draw_parameters : require
// A triangle that covers each instance's layer.
layout(location = 0) in mat2 matrix;
layout(location = 2) in uvec2 numbers;
struct Pair { f16vec2 halves; int16_t small; };
layout(location = 0) flat out dvec3 doubles;
layout(location = 2) flat out Pair pairs[2];
layout(location = 6) flat out uvec4 passed;

void main() {
    int corner = gl_VertexIndex - gl_BaseVertexARB;
    gl_Position = vec4(corner == 2 ? 3.0 : -1.0, corner == 1 ? 3.0 : -1.0, 0.0, 1.0);
    gl_Layer = gl_InstanceIndex - gl_BaseInstanceARB;
    doubles = dvec3(1.0lf + 1e-12lf, matrix[1]);
    pairs = Pair[](Pair(f16vec2(0.0), int16_t(0)), Pair(f16vec2(matrix[0]), int16_t(-7)));
    passed = uvec4(numbers, 0x7fa00001u, gl_InstanceIndex);
}
