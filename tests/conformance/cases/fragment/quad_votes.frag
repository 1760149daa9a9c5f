#version 460
// Votes of quads in which none, one, three and all of the pixels agree.
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_quad_control : require
layout(set = 0, binding = 0) uniform Knobs { uint pattern; };
layout(location = 0) out vec4 votes;

void main() {
    uint pixel = uint(gl_FragCoord.y) * 4u + uint(gl_FragCoord.x);
    bool agrees = (pattern >> pixel & 1u) != 0u;
    votes = vec4(subgroupQuadAll(agrees), subgroupQuadAny(agrees), agrees, 1.0);
}
