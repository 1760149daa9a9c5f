#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Pair { f16vec2 halves; int16_t small; };
layout(location = 0) flat in dvec3 doubles;
layout(location = 2) flat in Pair pairs[2];
layout(location = 6) flat in uvec4 passed;
layout(location = 0) out vec4 floats;
layout(location = 1) out uvec4 integers;
layout(location = 2) out f16vec2 halves;

void main() {
    floats = vec4((doubles.x - 1.0lf) * 1e12lf, doubles.z, pairs[1].small, gl_Layer);
    integers = passed;
    halves = pairs[1].halves;
}
