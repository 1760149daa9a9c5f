#version 460
#extension GL_EXT_ray_query : require

layout(local_size_x = 64) in;

struct Ray {
    vec4 origin, direction;
};

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) readonly buffer Rays { Ray rays[]; };
layout(binding = 2) writeonly buffer Distances { float distances[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xff, rays[index].origin.xyz, 0.0, rays[index].direction.xyz, 100.0);
    while (rayQueryProceedEXT(query)) {}
    bool hasHit = rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
    distances[index] = hasHit ? rayQueryGetIntersectionTEXT(query, true) : -1.0;
}
