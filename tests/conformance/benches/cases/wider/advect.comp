#version 450
// Carries dye along a flow, with a midpoint step: samples of 32-bit floats at places that other samples give.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba32f) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D dye;
layout(binding = 2) uniform sampler2D flow;

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(id) + 0.5) / 512.0;
    vec2 middle = uv - (textureLod(flow, uv, 0.0).xy - 0.5) * 0.002;
    vec2 from = uv - (textureLod(flow, middle, 0.0).xy - 0.5) * 0.004;
    imageStore(target, id, textureLod(dye, from, 0.0) * 0.99);
}
