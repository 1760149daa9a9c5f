#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#include "common.glsl"

layout(local_size_x = 64) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) readonly buffer Rays { Ray rays[]; };
layout(binding = 2) writeonly buffer Results { Result results[]; };

void main() {
    Ray ray = rays[gl_GlobalInvocationID.x];
    Result result = Result(0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, ray.flags, ray.mask, ray.origin, ray.tmin, ray.direction, ray.tmax);
    float closest = ray.tmax;
    while (rayQueryProceedEXT(query)) {
        int primitive = rayQueryGetIntersectionPrimitiveIndexEXT(query, false);
        uint print = fingerprint(rayQueryGetIntersectionInstanceIdEXT(query, false),
                                 rayQueryGetIntersectionGeometryIndexEXT(query, false), primitive);
        bool accepts = ray.offset != REFUSES_ALL && print % 3u != 0u;
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
            if (accepts) rayQueryConfirmIntersectionEXT(query);
            else result.refused += print;
            continue;
        }
        if (rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT) {
            closest = rayQueryGetIntersectionTEXT(query, true);
        }
        float t = crossings(primitive, rayQueryGetIntersectionObjectRayOriginEXT(query, false),
                            rayQueryGetIntersectionObjectRayDirectionEXT(query, false)).x;
        if (t < rayQueryGetRayTMinEXT(query) || t > closest) continue;
        if (accepts || rayQueryGetIntersectionCandidateAABBOpaqueEXT(query)) rayQueryGenerateIntersectionEXT(query, t);
        else result.refused += print;
    }
    result.kind = rayQueryGetIntersectionTypeEXT(query, true);
    if (result.kind != 0u) {
        result.instance = rayQueryGetIntersectionInstanceIdEXT(query, true);
        result.customIndex = rayQueryGetIntersectionInstanceCustomIndexEXT(query, true);
        result.geometry = rayQueryGetIntersectionGeometryIndexEXT(query, true);
        result.primitive = rayQueryGetIntersectionPrimitiveIndexEXT(query, true);
        result.record = rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, true);
        result.place.x = rayQueryGetIntersectionTEXT(query, true);
        result.objectOrigin.xyz = rayQueryGetIntersectionObjectRayOriginEXT(query, true);
        result.objectDirection.xyz = rayQueryGetIntersectionObjectRayDirectionEXT(query, true);
        result.toWorld.xyz = rayQueryGetIntersectionObjectToWorldEXT(query, true) * PROBE;
        result.toObject.xyz = rayQueryGetIntersectionWorldToObjectEXT(query, true) * PROBE;
    }
    if (result.kind == 1u) {
        result.isFront = uint(rayQueryGetIntersectionFrontFaceEXT(query, true));
        result.place.yz = rayQueryGetIntersectionBarycentricsEXT(query, true);
    }
    results[gl_GlobalInvocationID.x] = result;
}
