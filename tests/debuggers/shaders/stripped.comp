#version 450
// glslang: -g0
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    data.values[0] += 1;
    data.values[1] += 2;
}
