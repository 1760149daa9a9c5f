#version 450
// Blends four layers of an array of sRGB textures, with gradients of its own.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2DArray layers;

void main() {
    vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) / 512.0;
    vec4 weights = vec4(uv, 1.0 - uv), sum = vec4(0);
    for (int i = 0; i < 4; i++)
        sum += weights[i] * textureGrad(layers, vec3(uv * 2.0, i), vec2(1.0 / 256.0, 0), vec2(0, 1.0 / 256.0));
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), sum * 0.5);
}
