#version 460
// glslang: -g --target-env vulkan1.3
#extension GL_EXT_null_initializer : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#pragma use_vulkan_memory_model
layout(local_size_x_id = 0) in;
layout(binding = 0) volatile buffer Data { uint values[]; } data;
shared uint arrived = {};

void main() {
    uint id = gl_LocalInvocationIndex;
    uint at = id * 8;
    atomicAdd(arrived, 1, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
    data.values[at] = arrived;
    data.values[at + 1] = subgroupRotate(id, 3) + 100 * subgroupClusteredRotate(id, 1, 2);
    data.values[at + 2] = uint(subgroupClusteredAdd(double(id), 4));
    data.values[at + 3] = subgroupQuadSwapDiagonal(id) + 100 * subgroupQuadBroadcast(id, 2);
    data.values[at + 4] = subgroupShuffleUp(u8vec2(id, 1), 1).x;
    data.values[at + 5] = uint(ballotARB(id % 2 == 0));
    data.values[at + 6] = readInvocationARB(id, 1) + 100 * readFirstInvocationARB(id);
    data.values[at + 7] = uint(allInvocationsARB(id < 8)) + 2 * uint(anyInvocationARB(id == 9));
}
