#version 450
// Derivatives, samples of every sort, and a discard.
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D textures[2];
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int layer;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 extra;

void main() {
    color = texture(textures[0], uv) + textureLod(textures[1], uv, 0.5) * texture(textures[1], uv * 0.01);
    extra = vec4(fwidth(uv * uv), gl_FragCoord.xy);
    if (int(gl_FragCoord.x) % 5 == 4) discard;
    extra += textureGather(textures[0], uv, 1) + texelFetch(textures[1], ivec2(gl_FragCoord.xy), 0);
    extra += textureLod(textures[nonuniformEXT(layer)], uv, uv.x);
}
