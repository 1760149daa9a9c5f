#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) rayPayloadInEXT Payload payload;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(shaderRecordEXT) buffer Mirror { int limit; } mirror;

void main() {
    if (++payload.bounces < mirror.limit) {
        vec3 origin = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
        traceRayEXT(scene, 0, 0xff, 0, 0, 0, origin, 0.01, -gl_WorldRayDirectionEXT, 100.0, 0);
    }
    payload.color.x = payload.color.x * 10.0 + gl_InstanceCustomIndexEXT;
}
