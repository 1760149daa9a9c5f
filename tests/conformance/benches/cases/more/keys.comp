#version 450
// Mixes 64-bit keys, and keeps the least of sixteen rounds.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 256) in;
layout(binding = 0) writeonly buffer Out { uint64_t least[]; };
layout(binding = 1) readonly buffer In { uint64_t keys[]; };

void main() {
    uint64_t key = keys[gl_GlobalInvocationID.x], best = ~0ul;
    for (uint round = 0; round < 16; round++) {
        key = (key ^ key >> 29) * 0x9fb21c651e98df25ul + gl_GlobalInvocationID.x;
        key ^= key << 17;
        if (key < best) best = key;
    }
    least[gl_GlobalInvocationID.x] = best;
}
