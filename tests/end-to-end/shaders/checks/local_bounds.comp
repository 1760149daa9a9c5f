#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    uint weights[4] = uint[](1, 2, 3, 4);
    int id = int(gl_LocalInvocationIndex);
    data.values[id] = weights[BUG ? id : id % 4];
}
