#version 450
layout(location = 0) flat in float id;
layout(location = 1) in float ramp;
layout(location = 0) out vec2 moved;

void main() { moved = vec2(interpolateAtOffset(id, vec2(0.25, 0.0)), interpolateAtOffset(ramp, vec2(0.25, 0.0))); }
