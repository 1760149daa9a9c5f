#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) rayPayloadInEXT Payload payload;
hitAttributeEXT ivec2 cell;

void shade(out Payload shaded) {
    shaded.color = vec3(gl_ObjectToWorld3x4EXT[2].w, cell);
}

void main() {
    shade(payload);
}
