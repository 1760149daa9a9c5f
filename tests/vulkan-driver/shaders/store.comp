#version 460
// Writes one value to each texel of an image of any float format.
layout(local_size_x = 32) in;
layout(binding = 0) writeonly uniform image2D target;
layout(binding = 1) readonly buffer Values { vec4 values[]; };

void main() {
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), values[gl_GlobalInvocationID.x]);
}
