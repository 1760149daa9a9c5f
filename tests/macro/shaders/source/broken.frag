#version 450
#include "lib/broken.glsl"
void main() {}
