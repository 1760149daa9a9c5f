#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "path.glsl"

layout(location = 0) rayPayloadInEXT Path path;

void main() {
    path.light = mix(vec3(0.75, 0.82, 0.9), vec3(0.15, 0.35, 0.8), sqrt(max(gl_WorldRayDirectionEXT.y, 0.0)));
}
