#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 1) rayPayloadEXT float shadowed;
layout(location = 0) callableDataEXT float strength;
hitAttributeEXT vec2 weights;

float first_weight() { return 1.0 - weights.x - weights.y; }
void main() { shadowed = first_weight(); strength = 1.0; }
