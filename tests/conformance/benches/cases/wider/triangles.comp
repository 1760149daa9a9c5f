#version 450
// The nearest of 200 triangles that each ray meets, by Möller and Trumbore's test.
layout(local_size_x = 8, local_size_y = 8) in;
struct Triangle { vec3 corner, u, v; };
layout(std430, binding = 0) writeonly buffer Out { float depths[]; };
layout(std430, binding = 1) readonly buffer In { Triangle triangles[]; };

bool meets(Triangle it, vec3 direction, out float depth) {
    vec3 u = it.u - 0.5, v = it.v - 0.5, p = cross(direction, v), from = vec3(0.5, 0.5, -1.0) - it.corner;
    float size = dot(u, p);
    if (abs(size) < 1e-4) return false;
    float s = dot(from, p) / size;
    if (s < 0.0 || s > 1.0) return false;
    vec3 q = cross(from, u);
    float t = dot(direction, q) / size;
    depth = dot(v, q) / size;
    return t >= 0.0 && s + t <= 1.0;
}

void main() {
    vec3 direction = normalize(vec3(vec2(gl_GlobalInvocationID.xy) / 256.0 - 0.5, 1.0));
    float nearest = 9.0, depth;
    for (int i = 0; i < triangles.length(); i++)
        if (meets(triangles[i], direction, depth)) nearest = min(nearest, depth);
    depths[gl_GlobalInvocationID.y * 256 + gl_GlobalInvocationID.x] = nearest;
}
