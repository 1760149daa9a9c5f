#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1, rgba16f) writeonly uniform image2D target;

void main() {
    vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(target));
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), textureLod(albedo, uv, 2.0));
}
