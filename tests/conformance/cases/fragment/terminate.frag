#version 460
// A terminated invocation returns from no call: its earlier store stays, and its output and later store are lost.
#extension GL_EXT_terminate_invocation : require
layout(set = 0, binding = 0) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;

float survive(uint pixel) {
    if (pixel % 3u == 1u) terminateInvocation;
    return float(pixel);
}

void main() {
    uint pixel = uint(gl_FragCoord.y) * 5u + uint(gl_FragCoord.x);
    color = vec4(1.0);
    marks[pixel] = 1u;
    color.x = survive(pixel);
    marks[pixel] = 2u;
}
