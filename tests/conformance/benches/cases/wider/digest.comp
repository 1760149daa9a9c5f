#version 450
// Rounds of a hash function, with a message schedule in a private array and a table of constants.
layout(local_size_x = 64) in;
layout(std430, binding = 0) writeonly buffer Out { uvec4 digests[]; };
layout(std430, binding = 1) readonly buffer In { uint words[]; };
const uint SHIFTS[8] = uint[](7, 12, 17, 22, 5, 9, 14, 20);

uint rotate(uint x, uint by) { return x << by | x >> (32 - by); }

void main() {
    uint message[16];
    for (uint i = 0; i < 16; i++) message[i] = words[gl_GlobalInvocationID.x * 16 + i];
    uvec4 state = uvec4(1, 2, 3, 4);
    for (uint i = 0; i < 64; i++) {
        uint mixed = i < 32 ? state.y & state.z | ~state.y & state.w : state.y ^ state.z ^ state.w;
        message[i & 15] = rotate(message[(i + 13) & 15] ^ message[(i + 8) & 15] ^ message[i & 15], 1);
        state = uvec4(state.w, state.y + rotate(state.x + mixed + message[i & 15] + i * 0x9e3779b9, SHIFTS[i & 7]), state.yz);
    }
    digests[gl_GlobalInvocationID.x] = state;
}
