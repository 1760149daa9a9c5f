#version 450
// Finds the nearest of 64 binary descriptors: bit counts, searches for bits, and bit fields.
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint matches[]; };
layout(binding = 1) readonly buffer Queries { uvec2 queries[]; };
layout(binding = 2) readonly buffer Known { uvec2 known[64]; };

void main() {
    uvec2 query = queries[gl_GlobalInvocationID.x];
    uint best = 0xffffffff;
    for (uint i = 0; i < 64; i++) {
        uvec2 differing = query ^ known[i];
        ivec2 counts = bitCount(differing);
        uint rank = bitfieldInsert(i, uint(findMSB(differing.x) - findLSB(differing.y)), 8, 8);
        best = min(best, bitfieldInsert(rank, uint(counts.x + counts.y), 16, 8));
    }
    matches[gl_GlobalInvocationID.x] = bitfieldReverse(best);
}
