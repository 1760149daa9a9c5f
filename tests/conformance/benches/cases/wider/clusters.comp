#version 450
// The nearest of 32 centres for each point, as in k-means.
layout(local_size_x = 64) in;
layout(std430, binding = 0) writeonly buffer Out { uint labels[]; };
layout(std430, binding = 1) readonly buffer Points { vec4 points[]; };
layout(std430, binding = 2) readonly buffer Centres { vec4 centres[]; };

void main() {
    vec4 point = points[gl_GlobalInvocationID.x];
    float least = 1e9;
    uint label = 0;
    for (uint i = 0; i < 32; i++) {
        float far = distance(point, centres[i]);
        if (far < least) { least = far; label = i; }
    }
    labels[gl_GlobalInvocationID.x] = label;
}
