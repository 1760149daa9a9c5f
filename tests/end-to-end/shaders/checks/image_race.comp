#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
layout(binding = 1, r32ui) coherent uniform uimage2D picture;

void main() {
    int id = int(gl_LocalInvocationIndex);
    imageStore(picture, ivec2(id, 0), uvec4(id + 1));
    if (!BUG) {
        memoryBarrierImage();
        barrier();
    }
    data.values[id] = imageLoad(picture, ivec2(7 - id, 0)).x;
}
