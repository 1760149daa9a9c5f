#version 450
// glslang: -g0
void main() {}
