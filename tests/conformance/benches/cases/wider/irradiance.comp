#version 450
// Filters an environment: samples of a cube, in directions from a low-discrepancy sequence.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) writeonly buffer Out { vec4 filtered[]; };
layout(binding = 1) uniform samplerCube environment;

void main() {
    uvec2 id = gl_GlobalInvocationID.xy;
    vec3 n = normalize(vec3((vec2(id) + 0.5) / 64.0 - 1.0, 1.0));
    vec3 t = normalize(cross(vec3(0, 1, 0), n)), b = cross(n, t), sum = vec3(0);
    for (uint i = 0; i < 64; i++) {
        float angle = 6.2831853 * float(i) / 64.0, height = float(bitfieldReverse(i)) * 2.3283064e-10;
        vec3 direction = (t * cos(angle) + b * sin(angle)) * sqrt(height) + n * sqrt(1.0 - height);
        sum += textureLod(environment, direction, 0.0).rgb;
    }
    filtered[id.y * 128 + id.x] = vec4(sum / 64.0, 1.0);
}
