#version 450
// A bilateral filter of 5x5, from a tile with a margin in workgroup memory.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba16f) writeonly uniform image2D target;
layout(binding = 1, rgba16f) readonly uniform image2D source;

shared vec3 tile[20][20];

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * 16 - 2, own = ivec2(gl_LocalInvocationID.xy) + 2;
    for (uint i = gl_LocalInvocationIndex; i < 400; i += 256)
        tile[i / 20][i % 20] = imageLoad(source, clamp(corner + ivec2(i % 20, i / 20), 0, 511)).rgb;
    barrier();
    vec4 sum = vec4(0);
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++) {
            vec3 color = tile[own.y + y][own.x + x], change = color - tile[own.y][own.x];
            sum += vec4(color, 1) * exp(-8.0 * dot(change, change) - 0.25 * float(x * x + y * y));
        }
    imageStore(target, corner + own, sum / sum.w);
}
