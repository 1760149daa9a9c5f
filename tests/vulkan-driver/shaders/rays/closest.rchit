#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "common.glsl"

layout(location = 0) rayPayloadInEXT Result result;
layout(shaderRecordEXT) buffer Record { uint number; };
layout(location = 1) callableDataEXT uint scaled;
hitAttributeEXT vec2 attributes;

void main() {
    result.kind = gl_HitKindEXT >= gl_HitKindFrontFacingTriangleEXT ? 1u : 2u;
    result.isFront = gl_HitKindEXT;
    result.instance = gl_InstanceID;
    result.customIndex = gl_InstanceCustomIndexEXT;
    result.geometry = gl_GeometryIndexEXT;
    result.primitive = gl_PrimitiveID;
    result.place.xyz = vec3(gl_HitTEXT, result.kind == 1u ? attributes : vec2(0.0));
    result.objectOrigin.xyz = gl_ObjectRayOriginEXT;
    result.objectDirection.xyz = gl_ObjectRayDirectionEXT;
    result.toWorld.xyz = gl_ObjectToWorldEXT * PROBE;
    result.toObject.xyz = gl_WorldToObjectEXT * PROBE;
    scaled = number;
    executeCallableEXT(gl_PrimitiveID % 2, 1);
    result.record = scaled;
}
