#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_tracing_position_fetch : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) rayPayloadInEXT Payload payload;
layout(binding = 2) buffer Materials { float materials[]; };
hitAttributeEXT vec2 weights;

float material() {
    return materials[gl_InstanceCustomIndexEXT];
}

void main() {
    payload.color = vec3(gl_HitTEXT, weights.y + gl_HitTriangleVertexPositionsEXT[2].x, material());
    payload.hasHit = true;
}
