#version 450
// glslang: -gVS
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#include "waves.glsl"
layout(location = 0) out vec4 color;

void main() {
    vec2 position = gl_FragCoord.xy;
    mat2 turn = mat2(0.0, 1.0, -1.0, 0.0);
    float16_t murk = 0.1hf;
    float depth = 0.0;
    for (int octave = 1; octave <= 2; octave++) {
        depth += wave(turn * position, float(octave));
    }
    vec3 tint = normalize(vec3(0.0, 3.0, 4.0)) * depth;
    color = vec4(tint, murk);
}
