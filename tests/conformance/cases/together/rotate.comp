#version 460
// A rotation wraps around the subgroup or the cluster, also by a distance of zero or of more than its size.
#extension GL_KHR_shader_subgroup_rotate : require
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) readonly buffer Source { uint distances[4]; uint words[]; };
layout(set = 0, binding = 1) writeonly buffer Result { uvec2 rows[4][16]; };

void main() {
    uint lane = gl_LocalInvocationIndex, word = words[lane];
    for (int row = 0; row < 4; row++) {
        rows[row][lane] = uvec2(subgroupRotate(word, distances[row]), subgroupClusteredRotate(word, distances[row], 4));
    }
}
