#version 450
// From a plane of luma and one of chroma at half its size to RGB.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D luma;
layout(binding = 2) uniform sampler2D chroma;

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    vec3 yuv = vec3(texelFetch(luma, id, 0).r, textureLod(chroma, (vec2(id) + 0.5) / 1024.0, 0.0).rg - 0.5);
    imageStore(target, id, vec4(mat3(1, 1, 1, 0, -0.187, 1.856, 1.575, -0.468, 0) * yuv, 1));
}
