#version 450
// Sorts 24 values of each invocation by insertion, as transparent layers are.
layout(local_size_x = 64) in;
layout(std430, binding = 0) writeonly buffer Out { uint blends[]; };
layout(std430, binding = 1) readonly buffer In { uint values[]; };

void main() {
    uint sorted[24], blend = 0;
    for (uint i = 0; i < 24; i++) {
        uint value = values[i * 32768 + gl_GlobalInvocationID.x], at = i;
        for (; at > 0 && sorted[at - 1] > value; at--) sorted[at] = sorted[at - 1];
        sorted[at] = value;
    }
    for (uint i = 0; i < 24; i++) blend = blend * 31 + sorted[i];
    blends[gl_GlobalInvocationID.x] = blend;
}
