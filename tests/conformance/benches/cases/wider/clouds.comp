#version 450
// Octaves of value noise from an integer hash.
layout(local_size_x = 16, local_size_y = 16) in;
layout(std430, binding = 0) writeonly buffer Out { uint pixels[]; };

float hash(ivec2 cell) {
    uint x = uint(cell.x) * 747796405 + uint(cell.y) * 2891336453;
    x = (x >> (x >> 28) + 4 ^ x) * 277803737;
    return float(x >> 22 ^ x) / 4294967296.0;
}

float noise(vec2 at) {
    ivec2 cell = ivec2(floor(at));
    vec2 t = smoothstep(0.0, 1.0, fract(at));
    return mix(mix(hash(cell), hash(cell + ivec2(1, 0)), t.x), mix(hash(cell + ivec2(0, 1)), hash(cell + 1), t.x), t.y);
}

void main() {
    vec2 at = vec2(gl_GlobalInvocationID.xy) / 64.0;
    float sum = 0.0, weight = 0.5;
    for (int octave = 0; octave < 6; octave++, weight *= 0.5) {
        sum += weight * noise(at);
        at = mat2(1.6, 1.2, -1.2, 1.6) * at;
    }
    pixels[gl_GlobalInvocationID.y * 1024 + gl_GlobalInvocationID.x] = packUnorm4x8(vec4(sum, sum, 1.0, 1.0));
}
