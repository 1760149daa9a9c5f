#version 450
layout(local_size_x = 3) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    uint id = gl_GlobalInvocationID.x;
    uint slot = atomicAdd(data.values[0], 1);
    data.values[1 + (BUG ? slot : id)] = id;
}
