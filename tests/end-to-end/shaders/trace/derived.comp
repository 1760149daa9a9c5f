#version 450
layout(constant_id = 0) const uint WIDTH = 8;
const uint HALF = WIDTH / 2;
layout(binding = 0) buffer Data { uint value; };

void main() {
    const uint QUARTER = HALF / 2;
    uint scaled = value + HALF;
    value = scaled * QUARTER;
}
