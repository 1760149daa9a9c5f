#version 450
// Adds a blurred, smaller image to a picture of half floats: five bilinear samples, a texel read and a store.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D picture;
layout(binding = 2) uniform sampler2D glow;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(target)), texel = 1.0 / vec2(textureSize(glow, 0));
    vec3 sum = 4.0 * textureLod(glow, uv, 0.0).rgb;
    for (int i = 0; i < 4; i++) sum += textureLod(glow, uv + (vec2(i & 1, i >> 1) * 2.0 - 1.0) * texel, 0.0).rgb;
    imageStore(target, pixel, vec4(texelFetch(picture, pixel, 0).rgb + sum / 32.0, 1.0));
}
