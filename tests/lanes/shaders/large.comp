#version 450
// The loop uses up what a shader may have in line, so the operations around it become calls.
layout(local_size_x = 20) in;
layout(binding = 0) buffer Data { vec4 values[]; };

#define TURN m = transpose(transpose(transpose(transpose(transpose(m)))));

void adjust(inout vec4 v, mat4 m) {
    v = m * v - clamp(v, vec4(0.0), m[1]) / 3.0;
    if (v.x > 50.0) v += v.y * normalize(v);
}

void main() {
    vec4 v = values[gl_LocalInvocationIndex];
    mat4 m = outerProduct(v, vec4(1.0, 2.0, 3.0, 4.0));
    for (int i = 0; i < 3; i++) { TURN TURN TURN TURN TURN TURN TURN }
    adjust(v, m);
    uvec4 bits = (uvec4(abs(v)) ^ 5u) & uvec4(m[3] * m[3]) | 16u;
    values[gl_LocalInvocationIndex] = v + vec4(bits >> 1) + sin(v) + tan(v);
}
