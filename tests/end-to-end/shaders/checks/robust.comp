#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint row[8];

void main() {
    uint id = gl_LocalInvocationIndex;
    row[id] = data.values[id + 4] + 1;
    barrier();
    data.values[id] = row[BUG ? id + 1 : 7 - id];
}
