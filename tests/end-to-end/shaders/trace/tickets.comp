#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint next; uint cells[]; };
shared uint tile[4];

uint neighbour(uint me) {
    barrier();
    return tile[(me + 1) % 4];
}

void main() {
    uint me = gl_LocalInvocationIndex;
    tile[me] = atomicAdd(next, 1);
    cells[gl_GlobalInvocationID.x] = neighbour(me);
}
