#version 450
// The source of beside.spvasm.
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    uint first = data.values[0];
    data.values[1] = first + 1;
}
