#version 460
// Powers, logarithms and roots of very small and very large numbers, and clamp at and past its bounds.
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) readonly buffer Source { vec4 operands[]; };
layout(set = 0, binding = 1) writeonly buffer Result { float rows[6][8]; };

void main() {
    uint lane = gl_LocalInvocationIndex;
    float positive = operands[lane].x, power = operands[lane].y, exponent = operands[lane].z;
    rows[0][lane] = pow(positive, power);
    rows[1][lane] = exp(exponent);
    rows[2][lane] = inversesqrt(positive);
    rows[3][lane] = log(positive);
    rows[4][lane] = log2(positive);
    rows[5][lane] = clamp(exponent, -1.0, operands[lane].w);
}
