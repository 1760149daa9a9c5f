#version 450
// Counts the leaves of a tree of spheres that lie near a point, with a stack of its own.
layout(local_size_x = 64) in;
layout(std430, binding = 0) writeonly buffer Out { uint counts[]; };
layout(std430, binding = 1) readonly buffer Nodes { vec4 spheres[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    vec3 at = vec3(id & 63, id >> 6 & 63, id >> 12) / vec3(64, 64, 32);
    uint stack[16], count = 0;
    int top = 0;
    stack[top++] = 1;
    while (top > 0) {
        uint node = stack[--top];
        vec4 sphere = spheres[node];
        if (node >= 4 && distance(at, sphere.xyz) > 0.55 + 0.3 * sphere.w) continue;
        if (node >= 128) {
            count++;
        } else {
            stack[top++] = 2 * node;
            stack[top++] = 2 * node + 1;
        }
    }
    counts[id] = count;
}
