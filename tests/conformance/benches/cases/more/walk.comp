#version 450
// Walks a table of states, with a stack and counters in private arrays whose indices differ between invocations.
layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Out { uint results[]; };
layout(binding = 1) readonly buffer In { uint table[4096]; };

void main() {
    uint stack[16], visits[8], depth = 0, state = gl_GlobalInvocationID.x;
    for (int i = 0; i < 8; i++) visits[i] = 0;
    for (int step = 0; step < 32; step++) {
        uint entry = table[state % 4096];
        visits[entry & 7] += entry >> 24;
        if ((entry & 0x300) != 0 && depth < 16) {
            stack[depth++] = state;
            state = (entry >> 10) + step;
        } else if (depth > 0) {
            state = stack[--depth] + 1;
        } else {
            state += 7;
        }
    }
    results[gl_GlobalInvocationID.x] = state ^ visits[state & 7];
}
