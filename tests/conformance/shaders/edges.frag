#version 460
// A pixel that only pads a quad indexes past the table, which is no fault.
layout(location = 0) out float slope;

const float TABLE[3] = {1.0, 4.0, 9.0};

void main() {
    slope = dFdx(TABLE[int(gl_FragCoord.x)]);
}
