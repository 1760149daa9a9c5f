#version 450
layout(binding = 0) buffer Counter { uint shaded; } counter;
layout(location = 0) in vec4 value;
layout(location = 0) out vec4 color;

void main() {
    atomicAdd(counter.shaded, 1u);
    if (value.x < 0.0) discard;
    gl_SampleMask[0] = value.y < 0.0 ? 2 : 1;
    color = value;
}
