#version 450
// Soft shadows: nine filtered comparisons with a shadow map.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) writeonly buffer Out { float light[]; };
layout(binding = 1) uniform sampler2DShadow map;

void main() {
    uvec2 id = gl_GlobalInvocationID.xy;
    vec3 at = mat3(0.8, 0.1, 0.3, -0.1, 0.8, 0.3, 0.15, 0.05, 0.2) * vec3(vec2(id) / 512.0, 1.0);
    float sum = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) sum += textureLod(map, at + vec3(x, y, 0) / 1024.0, 0.0);
    light[id.y * 512 + id.x] = 1.0 + sum / 9.0;
}
