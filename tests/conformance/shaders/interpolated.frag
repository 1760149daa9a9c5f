#version 450
layout(location = 0) in float ramp;
layout(location = 0) out vec4 seen;

void main() {
    seen.x = interpolateAtCentroid(ramp);
    seen.y = interpolateAtSample(ramp, 0);
    seen.z = interpolateAtOffset(ramp, vec2(-0.5, 0.25));
    seen.w = interpolateAtOffset(ramp, vec2(0.4375, -0.5));
}
