#version 450
// Sharpens a picture with a gather, and grades it with a table in three dimensions.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D picture;
layout(binding = 2) uniform sampler3D table;

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    vec3 color = texelFetch(picture, id, 0).rgb;
    vec4 greens = textureGather(picture, (vec2(id) + 1.0) / 1024.0, 1);
    color = clamp(color + 0.2 * (color.g - dot(greens, vec4(0.25))), 0.0, 1.0);
    imageStore(target, id, vec4(textureLod(table, color * (31.0 / 32.0) + 1.0 / 64.0, 0.0).rgb, 1.0));
}
