// Samples, gathers and fetches from one image. The including file defines its type and coordinates.
layout(local_size_x = 32) in;

struct Query {
    vec4 at;
    vec4 dx;
    vec4 dy;
    ivec4 texel;
    float lod;
    float reference;
};

layout(binding = 0) uniform SAMPLER source;
layout(binding = 1) readonly buffer Queries { Query queries[]; };
layout(binding = 2) writeonly buffer Results { vec4 results[][4]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    Query q = queries[i];
#ifdef SHADOW
    results[i][0] = vec4(textureLod(source, vec3(q.at.xy, q.reference), q.lod));
    results[i][1] = vec4(textureGradOffset(source, vec3(q.at.xy, q.reference), q.dx.xy, q.dy.xy, ivec2(1, -2)));
    results[i][3] = textureGather(source, q.at.xy, q.reference);
#else
    results[i][0] = vec4(textureLod(source, q.at.AT, q.lod));
#endif
#ifdef OFFSET
    results[i][1] = vec4(textureGradOffset(source, q.at.AT, q.dx.STEP, q.dy.STEP, OFFSET));
    results[i][2] = vec4(texelFetch(source, q.texel.AT, q.texel.w));
#endif
#ifdef GATHER
    results[i][3] = vec4(textureGather(source, q.at.AT, GATHER));
#endif
}
