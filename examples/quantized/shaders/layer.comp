#version 460
// One layer of a network: outputs = weights * inputs. Each workgroup makes 16 rows of the outputs.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 128) in;

const uint TILE = 16;
layout(constant_id = 0) const uint DEPTH = 64;

// 32 weights of four bits, the low half of each byte first. A weight is `scale * (bits - 8)`.
struct Block {
    float16_t scale;
    uint8_t nibbles[16];
};

layout(binding = 0) readonly buffer Weights { Block blocks[]; } weights;
layout(binding = 1) readonly buffer Inputs { float16_t values[]; } inputs;
layout(binding = 2) writeonly buffer Outputs { float values[]; } outputs;
layout(push_constant) uniform Batch { uint columns; } batch;

shared float16_t rows[TILE * DEPTH];

float16_t dequantize(float16_t scale, uint8_t pair, uint which) {
    return scale * float16_t(int(uint(pair) >> 4 * which & 15) - 8);
}

void main() {
    uint top = gl_WorkGroupID.x * TILE;
    for (uint at = gl_LocalInvocationIndex; at < TILE * DEPTH; at += gl_WorkGroupSize.x) {
        uint block = (top * DEPTH + at) / 32;
        rows[at] = dequantize(weights.blocks[block].scale, weights.blocks[block].nibbles[at % 32 / 2], at % 2);
    }
    barrier();

    // The subgroups share out the tiles, however many they are.
    for (uint left = gl_SubgroupID * TILE; left < batch.columns; left += gl_NumSubgroups * TILE) {
        coopmat<float, gl_ScopeSubgroup, TILE, TILE, gl_MatrixUseAccumulator> sum =
            coopmat<float, gl_ScopeSubgroup, TILE, TILE, gl_MatrixUseAccumulator>(0.0);
        for (uint k = 0; k < DEPTH; k += TILE) {
            coopmat<float16_t, gl_ScopeSubgroup, TILE, TILE, gl_MatrixUseA> a;
            coopmat<float16_t, gl_ScopeSubgroup, TILE, TILE, gl_MatrixUseB> b;
            coopMatLoad(a, rows, k, DEPTH, gl_CooperativeMatrixLayoutRowMajor);
            coopMatLoad(b, inputs.values, k * batch.columns + left, batch.columns, gl_CooperativeMatrixLayoutRowMajor);
            sum = coopMatMulAdd(a, b, sum);
        }
        coopMatStore(sum, outputs.values, top * batch.columns + left, batch.columns, gl_CooperativeMatrixLayoutRowMajor);
    }
}
