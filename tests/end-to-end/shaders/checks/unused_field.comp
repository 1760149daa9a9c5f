#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
struct Cell { uint heat; uint next; };
shared Cell cells[8];

void main() {
    uint id = gl_LocalInvocationIndex;
    cells[id].heat = id;
    barrier();
    Cell neighbour = cells[id ^ 1];
    data.values[id] = BUG ? neighbour.next : neighbour.heat;
}
