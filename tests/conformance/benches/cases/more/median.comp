#version 450
// A 3×3 median by insertion sort: texel reads, and a local array whose indices differ between invocations.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
layout(binding = 1, rgba8) readonly uniform image2D source;

void main() {
    ivec2 centre = ivec2(gl_GlobalInvocationID.xy), last = imageSize(source) - 1;
    float sorted[9];
    for (int count = 0; count < 9; count++) {
        float value = imageLoad(source, clamp(centre + ivec2(count % 3, count / 3) - 1, ivec2(0), last)).g;
        int slot = count;
        for (; slot > 0 && sorted[slot - 1] > value; slot--) sorted[slot] = sorted[slot - 1];
        sorted[slot] = value;
    }
    imageStore(target, centre, vec4(sorted[4], sorted[0], sorted[8], 1.0));
}
