#version 450
layout(binding = 0) buffer Data { float values[]; } data;

float reciprocal(float x) { return 1.0 / x; }

float harmonic(float a, float b) {
    float first = reciprocal(a);
    return first + reciprocal(b);
}

void main() {
    data.values[0] = harmonic(data.values[0], data.values[1]);
    float weights[2] = {1.0, 2.0};
    for (int i = 0; i < 4; i++) data.values[2] += weights[i];
}
