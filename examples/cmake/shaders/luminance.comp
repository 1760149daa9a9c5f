#version 460
// Averages the luminance of each 8x8 tile. It has an image and barriers, so its C links the library.
layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform sampler2D scene;
layout(set = 0, binding = 1) writeonly buffer Tiles { float averages[]; } tiles;

shared float sums[64];

void main() {
    uint i = gl_LocalInvocationIndex;
    sums[i] = dot(texelFetch(scene, ivec2(gl_GlobalInvocationID.xy), 0).rgb, vec3(0.25, 0.5, 0.25));
    for (uint stride = 32; stride > 0; stride /= 2) {
        barrier();
        if (i < stride) sums[i] += sums[i + stride];
    }
    if (i == 0) tiles.averages[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = sums[0] / 64.0;
}
