#version 450
// Tests the corners of each instance's box against six planes.
layout(local_size_x = 64) in;
struct Instance { mat4 model; vec4 extent; };
layout(std430, binding = 0) writeonly buffer Out { uint visible[]; };
layout(std430, binding = 1) readonly buffer Instances { Instance instances[]; };
layout(std430, binding = 2) readonly buffer View { vec4 planes[6]; };

bool is_visible(Instance instance) {
    vec4 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = instance.model * vec4((vec3(i & 1, i >> 1 & 1, i >> 2) - 0.5) * instance.extent.xyz, 1);
    for (int plane = 0; plane < 6; plane++) {
        int outside = 0;
        for (int i = 0; i < 8; i++) if (dot(planes[plane] - 0.35, corners[i]) < 0.0) outside++;
        if (outside == 8) return false;
    }
    return true;
}

void main() {
    visible[gl_GlobalInvocationID.x] = uint(is_visible(instances[gl_GlobalInvocationID.x]));
}
