#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 value;
layout(location = 0) out vec4 smooth_value;
layout(location = 1) out vec4 linear_value;
layout(location = 2) flat out vec4 flat_value;

void main() {
    gl_Position = position;
    smooth_value = linear_value = flat_value = value;
}
