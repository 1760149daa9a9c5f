#version 460
// Products of floats, unions of bits and parities over a subgroup. Every product is exact, in any order.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 12) in;
layout(set = 0, binding = 0) readonly buffer Source { float factors[12]; uint words[12]; };
layout(set = 0, binding = 1) writeonly buffer Result { uvec4 rows[3][12]; };

void main() {
    uint lane = gl_LocalInvocationIndex, word = words[lane];
    float factor = factors[lane];
    bool odd = (word & 1u) != 0u;
    vec3 products = vec3(subgroupMul(factor), subgroupInclusiveMul(factor), subgroupExclusiveMul(factor));
    rows[0][lane] = uvec4(floatBitsToUint(products), 0);
    rows[1][lane] = uvec4(subgroupOr(word), subgroupInclusiveOr(word), subgroupExclusiveOr(word), 0);
    rows[2][lane] = uvec4(subgroupXor(odd), subgroupInclusiveXor(odd), subgroupExclusiveXor(odd), 0);
}
