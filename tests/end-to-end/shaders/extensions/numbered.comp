#version 460
// glslang: -g0
// Without names, structs are numbered. The first is made of a type that needs `enable(bfloat16)`.
#extension GL_EXT_bfloat16 : require
struct Small { bfloat16_t a; };
struct Range { float low; float high; };

float first(Small s) { return float(s.a); }
float width(Range r) { return r.high - r.low; }
void main() { first(Small(bfloat16_t(1.0))); width(Range(0.0, 1.0)); }
