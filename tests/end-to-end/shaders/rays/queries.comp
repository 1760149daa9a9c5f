#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing_position_fetch : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// glslang: -g --keep-uncalled

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) uniform accelerationStructureEXT others[2];
layout(binding = 2) buffer Depths { float depths[]; };

const vec3 FORWARD = vec3(0.0, 0.0, 1.0);

// The instances of all candidates, as decimal digits.
uint offered(vec3 origin, uint flags, uint mask) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, flags, mask, origin, 0.0, FORWARD, 100.0);
    uint digits = 0;
    while (rayQueryProceedEXT(query)) digits = digits * 10 + rayQueryGetIntersectionInstanceIdEXT(query, false) + 1;
    return digits;
}

// Confirms each triangle, and hits each box at `boxDepth`.
float finish(rayQueryEXT query, float boxDepth) {
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
            rayQueryConfirmIntersectionEXT(query);
        } else if (boxDepth <= rayQueryGetIntersectionTEXT(query, true)) {
            rayQueryGenerateIntersectionEXT(query, boxDepth);
        }
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return -1.0;
    return rayQueryGetIntersectionTEXT(query, true);
}

float depth(vec3 origin, float tmin, float tmax, uint flags) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, flags, 0xff, origin, tmin, FORWARD, tmax);
    return finish(query, 2.5);
}

float depthAt(uint64_t address, uvec2 halves) {
    rayQueryEXT first, second;
    rayQueryInitializeEXT(first, accelerationStructureEXT(address), 0, 0xff, vec3(0.0), 0.0, FORWARD, 100.0);
    rayQueryInitializeEXT(second, accelerationStructureEXT(halves), 0, 0xff, vec3(0.0), 0.0, FORWARD, 100.0);
    return finish(first, 2.5) * 10.0 + finish(second, 2.5);
}

float depthIn(int index) {
    rayQueryEXT queries[2];
    rayQueryInitializeEXT(queries[index], others[index], 0, 0xff, vec3(0.0), 0.0, FORWARD, 100.0);
    return finish(queries[index], 2.5);
}

vec3[3] firstCandidate() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsNoOpaqueEXT, 0xff, vec3(0.0), 0.0, FORWARD, 100.0);
    vec3 corners[3] = vec3[](vec3(0.0), vec3(0.0), vec3(0.0));
    while (rayQueryProceedEXT(query)) {
        rayQueryGetIntersectionTriangleVertexPositionsEXT(query, false, corners);
        rayQueryTerminateEXT(query);
    }
    return corners;
}

float misuse(int how) {
    rayQueryEXT query;
    if (how != 0) rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(0.0), 0.0, FORWARD, 100.0);
    if (how == 1) return rayQueryGetIntersectionPrimitiveIndexEXT(query, false);
    rayQueryProceedEXT(query);
    if (how == 2) rayQueryConfirmIntersectionEXT(query);
    if (how == 3) rayQueryGenerateIntersectionEXT(query, 200.0);
    if (how == 4) return rayQueryGetIntersectionBarycentricsEXT(query, false).x;
    rayQueryProceedEXT(query);
    if (how == 5) rayQueryProceedEXT(query);
    if (how == 6) return rayQueryGetIntersectionInstanceIdEXT(query, false);
    if (how == 7) return rayQueryGetIntersectionTEXT(query, true);
    return 0.0;
}

struct Sighting {
    float tmin, t;
    uint flags, record;
    int customIndex, geometry, primitive;
    vec3 origin, direction, objectOrigin, objectDirection;
    mat4x3 toWorld, toObject;
    vec2 weights;
    bool isFront, hasOpaqueBox;
};

Sighting look(vec3 origin, vec3 direction) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsCullNoOpaqueEXT, 0xff, origin, 0.5, direction, 100.0);
    bool hasOpaqueBox = false;
    while (rayQueryProceedEXT(query)) hasOpaqueBox = rayQueryGetIntersectionCandidateAABBOpaqueEXT(query);
    return Sighting(
        rayQueryGetRayTMinEXT(query), rayQueryGetIntersectionTEXT(query, true), rayQueryGetRayFlagsEXT(query),
        rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, true),
        rayQueryGetIntersectionInstanceCustomIndexEXT(query, true), rayQueryGetIntersectionGeometryIndexEXT(query, true),
        rayQueryGetIntersectionPrimitiveIndexEXT(query, true),
        rayQueryGetWorldRayOriginEXT(query), rayQueryGetWorldRayDirectionEXT(query),
        rayQueryGetIntersectionObjectRayOriginEXT(query, true), rayQueryGetIntersectionObjectRayDirectionEXT(query, true),
        rayQueryGetIntersectionObjectToWorldEXT(query, true), rayQueryGetIntersectionWorldToObjectEXT(query, true),
        rayQueryGetIntersectionBarycentricsEXT(query, true), rayQueryGetIntersectionFrontFaceEXT(query, true), hasOpaqueBox);
}

void main() {
    depths[gl_GlobalInvocationID.x] = depth(vec3(gl_GlobalInvocationID.x * 10, 0.0, 0.0), 0.0, 100.0, 0);
}
