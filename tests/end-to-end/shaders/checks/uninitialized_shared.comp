#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint count;

void main() {
    if (!BUG && gl_LocalInvocationIndex == 0) count = 0;
    barrier();
    atomicAdd(count, 1);
}
