#version 450
// Compresses blocks of 4x4 colours to two end points and an index of two bits for each.
layout(local_size_x = 64) in;
layout(std430, binding = 0) writeonly buffer Out { uvec2 blocks[]; };
layout(std430, binding = 1) readonly buffer In { uint pixels[]; };

uint to_565(vec3 color) {
    uvec3 bits = uvec3(color * vec3(31, 63, 31) + 0.5);
    return bits.r << 11 | bits.g << 5 | bits.b;
}

void main() {
    uint id = gl_GlobalInvocationID.x, first = id / 512 * 8192 + id % 512 * 4;
    vec3 colors[16], low = vec3(1), high = vec3(0);
    for (uint i = 0; i < 16; i++) {
        colors[i] = unpackUnorm4x8(pixels[first + i / 4 * 2048 + i % 4]).rgb;
        low = min(low, colors[i]);
        high = max(high, colors[i]);
    }
    uint indices = 0;
    for (uint i = 0; i < 16; i++) {
        uint best = 0;
        float least = 1e9;
        for (uint j = 0; j < 4; j++) {
            float error = distance(colors[i], mix(high, low, float(j) / 3.0));
            if (error < least) { least = error; best = j; }
        }
        indices |= best << 2 * i;
    }
    blocks[id] = uvec2(to_565(high) | to_565(low) << 16, indices);
}
