#version 450
// CRC-32 of short messages, with a table in workgroup memory.
layout(local_size_x = 256) in;
layout(std430, binding = 0) writeonly buffer Out { uint sums[]; };
layout(std430, binding = 1) readonly buffer In { uint words[]; };

shared uint table[256];

void main() {
    uint entry = gl_LocalInvocationIndex;
    for (int bit = 0; bit < 8; bit++) entry = (entry & 1) != 0 ? 0xedb88320u ^ entry >> 1 : entry >> 1;
    table[gl_LocalInvocationIndex] = entry;
    barrier();
    uint sum = ~0u;
    for (uint i = 0; i < 16; i++) {
        sum ^= words[gl_GlobalInvocationID.x * 16 + i];
        for (int part = 0; part < 4; part++) sum = table[sum & 255] ^ sum >> 8;
    }
    sums[gl_GlobalInvocationID.x] = ~sum;
}
