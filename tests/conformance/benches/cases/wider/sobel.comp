#version 450
// Edges of an image: nine loads from a storage image.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
layout(binding = 1, rgba8) readonly uniform image2D source;

float luma(ivec2 at) {
    return dot(imageLoad(source, clamp(at, ivec2(0), imageSize(source) - 1)).rgb, vec3(0.299, 0.587, 0.114));
}

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    float around[9];
    for (int i = 0; i < 9; i++) around[i] = luma(id + ivec2(i % 3 - 1, i / 3 - 1));
    float x = around[2] + 2.0 * around[5] + around[8] - around[0] - 2.0 * around[3] - around[6];
    float y = around[6] + 2.0 * around[7] + around[8] - around[0] - 2.0 * around[1] - around[2];
    imageStore(target, id, vec4(vec3(length(vec2(x, y)) * 0.25), 1.0));
}
