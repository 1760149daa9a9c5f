#version 460
// Returns from three nested loops, with an out parameter written before them, and an early return from
// main.
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) readonly buffer Source { uint source[]; };
layout(set = 0, binding = 1) buffer Result { uint result[]; };
uint row = 0u;
uint get(uint k) { return source[k * 16u + gl_LocalInvocationIndex]; }
void put(uint v) { result[row++ * 16u + gl_LocalInvocationIndex] = v; }

uint find(uint key, uint limit, out uint steps) {
    steps = 0u;
    for (uint a = 0u; a < 4u; a++) {
        uint b = 0u;
        while (true) {
            uint c = 0u;
            do {
                steps++;
                if ((key * (a * 16u + b * 4u + c + 1u)) >> 28 == limit) return a * 100u + b * 10u + c;
                if (c == b) continue;
                steps += 256u;
            } while (++c < 3u);
            if (++b > a) break;
        }
    }
    return 999u;
}
void main() {
    uint steps;
    uint at = find(get(1u), get(0u), steps);
    put(at); put(steps);
    for (uint i = 0u; i < 3u; i++) {
        if (find(get(1u + i), 3u, steps) > 300u) return;
        put(steps);
    }
    put(12345u);
}
// glslang: -gVS --target-env vulkan1.1
