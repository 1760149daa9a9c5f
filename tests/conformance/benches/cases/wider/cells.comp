#version 450
// Cellular noise in three dimensions, with a hash of integers and a palette in a constant table.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;

const vec3 palette[5] = vec3[](vec3(1, 0.2, 0.1), vec3(0.2, 1, 0.3), vec3(0.1, 0.3, 1), vec3(1, 1, 0.2), vec3(0.8));

uvec3 scramble(uvec3 v) {
    v = v * 1664525u + 1013904223u;
    v += v.yzx * v.zxy;
    v ^= v >> 16;
    return v + v.yzx * v.zxy;
}

void main() {
    vec3 at = vec3(vec2(gl_GlobalInvocationID.xy) / 24.0, 3.3);
    float nearest = 9.0, second = 9.0;
    uint color = 0;
    for (int i = 0; i < 27; i++) {
        vec3 cell = floor(at) + vec3(i % 3, i / 3 % 3, i / 9) - 1.0;
        uvec3 bits = scramble(uvec3(ivec3(cell)));
        float far = length(cell + vec3(bits) / 4294967296.0 - at);
        if (far < nearest) { second = nearest; nearest = far; color = bits.x % 5; } else if (far < second) second = far;
    }
    float edge = smoothstep(0.0, 0.2, second - nearest);
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(palette[color] * edge, 1));
}
