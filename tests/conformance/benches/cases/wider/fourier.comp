#version 450
// Fourier transforms of 256 points each, in workgroup memory.
layout(local_size_x = 128) in;
layout(std430, binding = 0) writeonly buffer Out { vec2 spectra[]; };
layout(std430, binding = 1) readonly buffer In { vec2 signals[]; };
shared vec2 points[256];

void main() {
    uint own = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * 256;
    for (uint i = own; i < 256; i += 128) points[bitfieldReverse(i) >> 24] = signals[first + i];
    for (uint span = 1; span < 256; span <<= 1) {
        barrier();
        uint k = own & (span - 1), even = 2 * own - k;
        float angle = -3.14159265 * float(k) / float(span);
        vec2 a = points[even], b = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * points[even + span];
        points[even] = a + b;
        points[even + span] = a - b;
    }
    barrier();
    for (uint i = own; i < 256; i += 128) spectra[first + i] = points[i] / 256.0 + 1.0;
}
