#version 450
// Its translation is a snapshot, which guards how generated code looks.
layout(local_size_x = 64) in;
layout(constant_id = 0) const int MAX_STEPS = 32;

struct Ray { vec3 origin; vec3 direction; };
layout(push_constant) uniform Scene { vec4 sphere; } scene;
layout(binding = 0) readonly buffer Rays { Ray rays[]; };
layout(binding = 1) writeonly buffer Depths { float depths[]; };

float distanceTo(vec4 sphere, vec3 p) {
    return length(p - sphere.xyz) - sphere.w;
}

bool march(Ray ray, out float depth) {
    depth = 0.0;
    for (int i = 0; i < MAX_STEPS && depth < 100.0; i++) {
        float gap = distanceTo(scene.sphere, ray.origin + ray.direction * depth);
        if (gap < 0.001) return true;
        depth += gap;
    }
    return false;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    Ray ray = rays[id];
    float depth;
    bool hit = march(ray, depth);
    depths[id] = hit ? depth : -1.0;
}
