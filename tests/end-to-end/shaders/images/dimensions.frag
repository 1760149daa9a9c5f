#version 460
// The other dimensions, separate samplers, arrays of images, atomics and helper invocations.
// glslang: -g --keep-uncalled

layout(binding = 0) uniform texture2D layers[3];
layout(binding = 1) uniform sampler filters[2];
layout(binding = 2) uniform sampler2DRect rectangle;
layout(binding = 3) uniform samplerBuffer table;
layout(binding = 4) uniform samplerCubeArray probes;
layout(binding = 5, input_attachment_index = 0) uniform subpassInputMS previous;
layout(binding = 6, r32ui) uniform uimage2D counts;

layout(location = 0) out vec4 color;

vec4 through(texture2D image, sampler state, vec2 at) { return textureLod(sampler2D(image, state), at, 0.0); }
vec4 pick(int image, int state, vec2 at) { return through(layers[image], filters[state], at); }
vec4 inTexels(vec2 at) { return texture(rectangle, at); }
vec4 lookUp(int index) { return texelFetch(table, index); }
vec4 probe(vec3 direction, float index) { return textureLod(probes, vec4(direction, index), 0.0); }

void main() {
    color = subpassLoad(previous, 1) + dFdx(gl_FragCoord.x);
    imageAtomicAdd(counts, ivec2(0), 1u);
    imageStore(counts, ivec2(gl_FragCoord.xy) + 1, uvec4(7));
}
