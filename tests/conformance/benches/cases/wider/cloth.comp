#version 450
// A step of cloth: springs to the eight neighbours of each point.
layout(local_size_x = 16, local_size_y = 16) in;
layout(std430, binding = 0) writeonly buffer Out { vec4 next[]; };
layout(std430, binding = 1) readonly buffer In { vec4 points[]; };

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    vec3 at = points[id.y * 512 + id.x].xyz, force = vec3(0, -1, 0);
    for (int y = max(id.y - 1, 0); y <= min(id.y + 1, 511); y++)
        for (int x = max(id.x - 1, 0); x <= min(id.x + 1, 511); x++) {
            if (ivec2(x, y) == id) continue;
            vec3 to = points[y * 512 + x].xyz - at;
            force += normalize(to) * (length(to) - 0.1 * length(vec2(x, y) - vec2(id)));
        }
    next[id.y * 512 + id.x] = vec4(1.0 + at + 0.01 * force, 1);
}
