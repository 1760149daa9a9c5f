#version 460
// Outputs of three types, written by component, read back, and passed as inout; built-in inputs.
layout(set = 0, binding = 0) uniform Knobs { vec4 k; };
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 bits;
layout(location = 2) out ivec4 signs;
void tint(inout vec4 c) { c.yw = c.wy * k.xy; }
void main() {
    colour = gl_FragCoord;
    tint(colour);
    for (int i = 0; i < 4; i++) bits[i] = floatBitsToUint(colour[3 - i] + 8.0) + uint(i);
    signs = ivec4(gl_FrontFacing ? -1 : 1, int(gl_HelperInvocation), ivec2(colour.xw * -4.0));
    if (gl_FragCoord.x > 2.0) return;
    signs.y = -2147483647 - 1;
}
// glslang: -gVS --target-env vulkan1.1
