#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint kept;

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id == 0) kept = 0;
    if (!BUG) barrier();
    if (id % 2 == 1) atomicAdd(kept, 1);
    barrier();
    if (id == 0) atomicAdd(data.values[0], kept);
}
