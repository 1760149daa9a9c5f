#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "common.glsl"

layout(location = 0) rayPayloadInEXT Result result;
layout(shaderRecordEXT) buffer Record { uint number; };

void main() {
    result.record = number;
    result.objectOrigin = vec4(gl_WorldRayOriginEXT, gl_RayTminEXT);
    result.objectDirection = vec4(gl_WorldRayDirectionEXT, gl_RayTmaxEXT);
    result.geometry = gl_IncomingRayFlagsEXT;
}
