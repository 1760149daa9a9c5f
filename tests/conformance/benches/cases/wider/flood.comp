#version 450
// One step of jump flooding, on images of integers.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r32ui) writeonly uniform uimage2D target;
layout(binding = 1, r32ui) readonly uniform uimage2D seeds;

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    uint best = 0;
    int least = 1 << 30;
    for (int y = -16; y <= 16; y += 16)
        for (int x = -16; x <= 16; x += 16) {
            ivec2 at = id + ivec2(x, y);
            if (any(lessThan(at, ivec2(0))) || any(greaterThanEqual(at, imageSize(seeds)))) continue;
            uint seed = imageLoad(seeds, at).x;
            ivec2 to = ivec2(seed & 511, seed >> 16 & 511) - id;
            if (to.x * to.x + to.y * to.y < least) { least = to.x * to.x + to.y * to.y; best = seed; }
        }
    imageStore(target, id, uvec4(best));
}
