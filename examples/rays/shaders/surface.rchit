#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_tracing_position_fetch : require
#extension GL_GOOGLE_include_directive : require
#include "path.glsl"

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(shaderRecordEXT) buffer Material { vec3 color; float gloss; float checkers; } material;
layout(location = 0) rayPayloadInEXT Path path;
layout(location = 1) rayPayloadEXT bool seesSun;

const vec3 SUN = normalize(vec3(-0.7, 0.8, 0.45));
const uint SHADOW_RAY = gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;

vec3 objectNormal() {
    if (gl_HitKindEXT < gl_HitKindFrontFacingTriangleEXT) return gl_ObjectRayOriginEXT + gl_HitTEXT * gl_ObjectRayDirectionEXT;
    vec3 a = gl_HitTriangleVertexPositionsEXT[0];
    return cross(gl_HitTriangleVertexPositionsEXT[1] - a, gl_HitTriangleVertexPositionsEXT[2] - a);
}

void main() {
    vec3 position = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
    vec3 normal = normalize((objectNormal() * gl_WorldToObjectEXT).xyz);
    normal = faceforward(normal, gl_WorldRayDirectionEXT, normal);

    seesSun = false;
    traceRayEXT(scene, SHADOW_RAY, 0xff, 0, 0, 1, position, 0.001, SUN, 1000.0, 1);
    float light = 0.2 + (seesSun ? 0.9 * max(dot(normal, SUN), 0.0) : 0.0);
    float tile = 1.0 - material.checkers * mod(floor(position.x) + floor(position.z), 2.0);
    vec3 own = material.color * tile * light;

    if (material.gloss > 0.0 && path.bounces-- > 0) {
        traceRayEXT(scene, gl_RayFlagsNoneEXT, 0xff, 0, 0, 0, position, 0.001, reflect(gl_WorldRayDirectionEXT, normal), 1000.0, 0);
        own = mix(own, path.light, material.gloss);
    }
    path.light = own;
}
