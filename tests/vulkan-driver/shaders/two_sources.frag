#version 450
layout(location = 1) flat in vec4 flat_color;
layout(location = 0, index = 0) out vec4 first;
layout(location = 0, index = 1) out vec4 second;

void main() {
    first = flat_color;
    second = flat_color.wxyz;
}
