#version 450
// glslang: -l
#extension GL_GOOGLE_include_directive : require
#include "repeat.glsl"
layout(binding = 0) buffer Data { uint word; } data;

#define ONE(name) uint name = ++last;
void main() {
    uint last = data.word;
    THOUSAND(a) THOUSAND(b) THOUSAND(c)
    data.word = aaaaaa + cbebej;
}
