#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
layout(binding = 1, r32ui) uniform uimage2D picture;

void main() {
    int id = int(gl_LocalInvocationIndex);
    data.values[id] = imageLoad(picture, ivec2(BUG ? id + 1 : id, 0)).x;
}
