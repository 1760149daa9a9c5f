#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float height = gl_FragCoord.x * gl_FragCoord.y;
    color.w = 1.0;
    color.x = dFdx(height) + uv.x;
}
