#version 460
#extension GL_EXT_ray_query : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) out float light;

void main() {
    rayQueryEXT query;
    vec3 origin = vec3(gl_FragCoord.x * 10.0 - 5.0, 0.0, 0.0);
    rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, 0xff, origin, 0.0, vec3(0.0, 0.0, 1.0), 9.0);
    rayQueryProceedEXT(query);
    light = float(rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT);
    light += dFdxFine(light) / 4.0;
}
