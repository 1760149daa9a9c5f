#version 460
// dFdx may be fine or coarse, so its function has one slope in both rows; likewise dFdyCoarse in both columns.
layout(set = 0, binding = 0) uniform Knobs { vec4 k; };
layout(location = 0) out vec4 slopes;

void main() {
    vec2 at = gl_FragCoord.xy;
    float bowl = k.x * at.x * at.x + k.y * at.y * at.y;
    slopes = vec4(dFdx(bowl), dFdyCoarse(bowl), dFdx(k.z * at.y), dFdyCoarse(k.w * at.y));
}
