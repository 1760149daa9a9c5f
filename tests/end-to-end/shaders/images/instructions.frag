#version 460
// Each image instruction, with 16-bit texels. Those that need derivatives are in `main`.
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_half_float_fetch : require
#extension GL_AMD_texture_gather_bias_lod : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
// glslang: -g --keep-uncalled

layout(binding = 0) uniform f16sampler2D ramp;
layout(binding = 1) uniform f16sampler2DShadow shadow;
layout(binding = 2) uniform f16sampler2DMS samples;
layout(binding = 3, rgba16f) uniform f16image2D target;

layout(location = 0) in vec2 uv;
layout(location = 1) in float reference;

struct Sparse { bool resident; f16vec4 texel; };

layout(location = 0) out vec4 implicit;
layout(location = 1) out vec4 biased;
layout(location = 2) out vec4 clamped;
layout(location = 3) out vec4 projected;
layout(location = 4) out vec4 gathered;
layout(location = 5) out vec2 lod;
layout(location = 6) out float lit;
layout(location = 7) out float projectedLit;
// The last component says whether the texels were resident.
layout(location = 8) out vec4 sparseImplicit;
layout(location = 9) out vec2 sparseLit;

const ivec2 CROSS[4] = {{-2, 0}, {1, 0}, {0, -1}, {0, 3}};

f16vec4 atLevel(f16vec2 at, float16_t level) { return textureLodOffset(ramp, at, level, ivec2(1, -1)); }
f16vec4 withGradients(vec2 at, vec2 dx, vec2 dy) { return textureGrad(ramp, at, dx, dy); }
f16vec4 projectedAtLevel(vec4 at, float level) { return textureProjLod(ramp, at, level); }
float16_t litAtLevel(vec3 at, float level) { return textureLod(shadow, at, level); }
float16_t projectedLitAtLevel(vec4 at, float level) { return textureProjLod(shadow, at, level); }
f16vec4 gatherGreen(f16vec2 at) { return textureGather(ramp, at, 1); }
f16vec4 gatherCross(vec2 at) { return textureGatherOffsets(ramp, at, CROSS, 0); }
f16vec4 gatherAtLevel(vec2 at, float level) { return textureGatherLodAMD(ramp, at, level, 0); }
f16vec4 gatherLit(vec2 at, float depth, ivec2 offset) { return textureGatherOffset(shadow, at, depth, offset); }
f16vec4 fetch(ivec2 at, int level) { return texelFetchOffset(ramp, at, level, ivec2(0, 1)); }
f16vec4 fetchSample(ivec2 at, int index) { return texelFetch(samples, at, index); }
f16vec4 load(ivec2 at) { return imageLoad(target, at); }
void store(ivec2 at, f16vec4 texel) { imageStore(target, at, texel); }
ivec2 sizeOfLevel(int level) { return textureSize(ramp, level); }
ivec2 sizeOfTarget() { return imageSize(target); }
int countLevels() { return textureQueryLevels(ramp); }
int countSamples() { return textureSamples(samples); }

#define SPARSE(call) f16vec4 texel; int code = call; return Sparse(sparseTexelsResidentARB(code), texel);
Sparse sparseAtLevel(vec2 at, float level) { SPARSE(sparseTextureLodARB(ramp, at, level, texel)) }
Sparse sparseLitAtLevel(vec3 at, float level) { SPARSE(sparseTextureLodARB(shadow, at, level, texel.x)) }
Sparse sparseGather(vec2 at) { SPARSE(sparseTextureGatherARB(ramp, at, texel, 0)) }
Sparse sparseGatherLit(vec2 at, float depth) { SPARSE(sparseTextureGatherARB(shadow, at, depth, texel)) }
Sparse sparseFetch(ivec2 at, int level) { SPARSE(sparseTexelFetchARB(ramp, at, level, texel)) }
Sparse sparseLoad(ivec2 at) { SPARSE(sparseImageLoadARB(target, at, texel)) }

void main() {
    implicit = texture(ramp, f16vec2(uv));
    biased = textureOffset(ramp, uv, ivec2(-1, 0), -0.75);
    clamped = textureClampARB(ramp, uv, 2.0);
    projected = textureProj(ramp, vec3(uv, 2.0));
    gathered = textureGather(ramp, uv, 0, 0.25);
    lod = textureQueryLod(ramp, uv * 8.0);
    lit = texture(shadow, vec3(uv, reference));
    projectedLit = textureProj(shadow, vec4(uv, reference, 0.5) * vec4(0.5, 0.5, 0.5, 1.0));

    f16vec4 texel;
    int code = sparseTextureARB(ramp, uv, texel);
    sparseImplicit = vec4(texel.xyz, sparseTexelsResidentARB(code));
    code = sparseTextureARB(shadow, vec3(uv, reference), texel.x);
    sparseLit = vec2(texel.x, sparseTexelsResidentARB(code));
}
