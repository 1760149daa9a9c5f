#version 450
// The next level of a pyramid of depths: the farthest of nine texels.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r32f) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D depths;

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy), last = textureSize(depths, 0) - 1;
    float farthest = 0.0;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++) farthest = max(farthest, texelFetch(depths, min(2 * id + ivec2(x, y), last), 0).r);
    imageStore(target, id, vec4(farthest));
}
