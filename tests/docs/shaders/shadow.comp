#version 460
#extension GL_EXT_ray_query : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Lit { uint count; } lit;

void main() {
    rayQueryEXT query;
    vec3 origin = vec3(vec2(gl_GlobalInvocationID.xy) + 0.25, 0.0);
    rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, 0xff, origin, 0.0, vec3(0.0, 0.0, 1.0), 9.0);
    while (rayQueryProceedEXT(query)) {}
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) atomicAdd(lit.count, 1);
}
