#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) rayPayloadInEXT Payload payload;
layout(shaderRecordEXT) buffer Sky { vec3 tint; } sky;

void main() {
    payload.color = sky.tint * gl_WorldRayDirectionEXT.z;
}
