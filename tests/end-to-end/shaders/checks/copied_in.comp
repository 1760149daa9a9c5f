#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint ticket;

void draw(inout uint number) { number = atomicAdd(data.values[0], 1); }
void add(inout uint number) { number = number + atomicAdd(data.values[0], 1); }

void main() {
    if (BUG) add(ticket);
    draw(ticket);
    data.values[1] = ticket;
}
