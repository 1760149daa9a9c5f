#version 460
// Doubles next to a tie, which a first rounding to 32 bits would move onto it, and doubles that no float has.
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { double exact[8]; floate4m3_t fine[8]; floate5m2_t coarse[8]; float folded; };
layout(constant_id = 0) const double BELOW_A_TIE = 479.99999999999994lf;
const floate5m2_t FOLDED = floate5m2_t(BELOW_A_TIE);

void main() {
    uint at = gl_LocalInvocationIndex;
    fine[at] = floate4m3_t(exact[at]);
    coarse[at] = floate5m2_t(exact[at]);
    if (at == 0) folded = float(FOLDED);
}
