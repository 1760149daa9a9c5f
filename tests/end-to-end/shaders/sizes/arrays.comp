#version 450
// glslang: -l
#extension GL_GOOGLE_include_directive : require
#include "repeat.glsl"
#define ONE(name) float name[4096];
layout(binding = 0) buffer Fields { HUNDRED(a) HUNDRED(b) FIFTY(c) } fields;

void main() { fields.cej[4095] = 1.0; }
