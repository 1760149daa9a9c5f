#version 450
layout(binding = 0) uniform sampler2D heights[2];

void main() {
    gl_Position = textureLod(heights[gl_VertexIndex % 2], vec2(0.5), 0.0);
}
