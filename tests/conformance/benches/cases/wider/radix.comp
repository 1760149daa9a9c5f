#version 450
// Sorts blocks of 256 keys by their two lowest bits, with a scan of packed counters.
layout(local_size_x = 256) in;
layout(std430, binding = 0) writeonly buffer Out { uint sorted[]; };
layout(std430, binding = 1) readonly buffer In { uint keys[]; };

shared uvec2 counts[256];

void main() {
    uint own = gl_LocalInvocationID.x, key = keys[gl_GlobalInvocationID.x], digit = key & 3;
    uvec2 sum = uvec2(0);
    sum[digit / 2] = 1u << digit % 2 * 16;
    counts[own] = sum;
    for (uint span = 1; span < 256; span *= 2) {
        barrier();
        if (own >= span) sum += counts[own - span];
        barrier();
        counts[own] = sum;
    }
    barrier();
    uint place = (sum[digit / 2] >> digit % 2 * 16 & 0xffff) - 1;
    for (uint lower = 0; lower < digit; lower++) place += counts[255][lower / 2] >> lower % 2 * 16 & 0xffff;
    sorted[gl_WorkGroupID.x * 256 + place] = key;
}
