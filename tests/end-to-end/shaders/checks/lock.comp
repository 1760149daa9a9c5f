#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint taken, total;

void main() {
    if (gl_LocalInvocationIndex == 0) total = taken = 0;
    barrier();
    while (atomicCompSwap(taken, 0, 1) != 0) {}
    total += 1;
    if (!BUG) memoryBarrierShared();
    atomicExchange(taken, 0);
}
