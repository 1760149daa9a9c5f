#version 450
layout(binding = 0) uniform sampler2D levels;
layout(location = 0) in vec4 value;
layout(location = 0) out float level;

void main() {
    level = texture(levels, value.xy).x;
}
