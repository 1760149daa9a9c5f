#version 450
layout(push_constant) uniform Push { float steps; };
layout(location = 0) in vec4 value;
layout(location = 0) out float cell;

void main() {
    cell = floor(value.x / steps);
}
