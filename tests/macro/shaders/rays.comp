#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;

float falloff(float distance) {
    return 1.0 / (1.0 + distance);
}

bool is_lit(vec3 from) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0xff, from, 0.0, vec3(0.0, 1.0, 0.0), falloff(1.0));
    return !rayQueryProceedEXT(query);
}

void main() {
    is_lit(vec3(0.0));
}
