#version 460
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint words[]; } data;
shared uint tile[4];

uint tripled(uint value) {
    uint doubled = 2 * value;
    return doubled + value;
}

void main() {
    uint id = gl_LocalInvocationIndex;
    tile[id] = tripled(id);
    barrier();
    data.words[id] = tile[3 - id];
    data.words[id] += 1;
}
