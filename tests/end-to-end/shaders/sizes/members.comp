#version 450
// glslang: -l
#extension GL_GOOGLE_include_directive : require
#include "repeat.glsl"
#define ONE(name) vec4 name;
layout(binding = 0) uniform Wide { THOUSAND(a) THOUSAND(b) } wide;
layout(binding = 1) buffer Data { vec4 sum; } data;

void main() { data.sum = wide.aaaaaa + wide.bbebej; }
