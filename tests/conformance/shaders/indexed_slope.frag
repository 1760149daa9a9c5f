#version 450
// The derivative needs the library.
layout(location = 0) flat in int index;
layout(location = 0) out float value;

void main() {
    float values[2] = float[](gl_FragCoord.x, 2.0);
    value = dFdx(values[index]);
}
