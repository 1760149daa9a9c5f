#version 450
// glslang: -g0
layout(location = 2) in float amount;
layout(location = 0) out vec2 color;
layout(set = 1, binding = 3) uniform Block { float low; float high; } range;

void main() {
    color = vec2(mix(range.low, range.high, amount), gl_FragCoord.x);
}
