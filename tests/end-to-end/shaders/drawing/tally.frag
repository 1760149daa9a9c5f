#version 450
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(push_constant) uniform Push { int row_length; };
layout(binding = 0) coherent buffer Tally { int digits[]; } tally;

void main() {
    int at = int(gl_FragCoord.y) * row_length + int(gl_FragCoord.x);
    beginInvocationInterlockARB();
    tally.digits[at] = 10 * tally.digits[at] + gl_PrimitiveID + 1;
    endInvocationInterlockARB();
}
