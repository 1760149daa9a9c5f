#version 460
// Each function of angles at zero, at the ends of its domain and on both sides of the origin.
layout(local_size_x = 8) in;
struct Operands { float angle, sine, tangent, atLeastOne, withinOne; };
layout(set = 0, binding = 0) readonly buffer Source { Operands operands[]; };
layout(set = 0, binding = 1) writeonly buffer Result { float rows[14][8]; };

void main() {
    uint lane = gl_LocalInvocationIndex;
    Operands of = operands[lane];
    rows[0][lane] = radians(of.tangent);
    rows[1][lane] = degrees(of.angle);
    rows[2][lane] = sin(of.angle);
    rows[3][lane] = cos(of.angle);
    rows[4][lane] = tan(of.angle);
    rows[5][lane] = asin(of.sine);
    rows[6][lane] = acos(of.sine);
    rows[7][lane] = atan(of.tangent);
    rows[8][lane] = sinh(of.angle);
    rows[9][lane] = cosh(of.angle);
    rows[10][lane] = tanh(of.tangent);
    rows[11][lane] = asinh(of.angle);
    rows[12][lane] = acosh(of.atLeastOne);
    rows[13][lane] = atanh(of.withinOne);
}
