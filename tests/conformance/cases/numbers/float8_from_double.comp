#version 460
// Doubles next to a tie, which a first rounding to 32 bits would move onto it, and doubles that no float has.
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { double exact[8]; floate4m3_t fine[8]; floate5m2_t coarse[8]; };

void main() {
    uint at = gl_LocalInvocationIndex;
    fine[at] = floate4m3_t(exact[at]);
    coarse[at] = floate5m2_t(exact[at]);
}
