#version 450
layout(location = 0) flat in int index;
layout(location = 0) out float value;

void main() {
    float values[2] = float[](gl_FragCoord.x, 2.0);
    value = values[index];
}
