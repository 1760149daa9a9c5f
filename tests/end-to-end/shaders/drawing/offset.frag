#version 450
layout(location = 0) in vec4 value;
layout(location = 0) out float moved;

void main() {
    moved = 0.0;
    if (gl_FragCoord.x < 1.0) moved = interpolateAtOffset(value, vec2(0.25, 0.0)).x;
}
