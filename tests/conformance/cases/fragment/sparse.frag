#version 460
// Each sparse lookup gives the texels of its plain form, and says that an image which isn't sparse is resident.
#extension GL_ARB_sparse_texture2 : require
layout(set = 0, binding = 0) uniform sampler2D colors;
layout(set = 0, binding = 1) uniform sampler2DShadow depths;
layout(set = 0, binding = 2, r32f) uniform readonly image2D stored;
layout(set = 0, binding = 3) writeonly buffer Result { vec4 rows[][5]; };
layout(location = 0) out vec4 resident;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    // Two texels of level 0 for each pixel, and away from their edges.
    vec2 at = gl_FragCoord.xy / 4.0 + 1.0 / 32.0;
    float reference = 0.4921875, shadow, shadowAtLevel;
    vec4 color, colorAtLevel, fetched, gathered, gatheredShadows, loaded;
    int codes[8] = {
        sparseTextureARB(colors, at, color),
        sparseTextureLodARB(colors, at, 2.0, colorAtLevel),
        sparseTextureARB(depths, vec3(at, reference), shadow),
        sparseTextureLodARB(depths, vec3(at, reference), 0.0, shadowAtLevel),
        sparseTexelFetchARB(colors, pixel, 1, fetched),
        sparseTextureGatherARB(colors, at, gathered),
        sparseTextureGatherARB(depths, at, reference, gatheredShadows),
        sparseImageLoadARB(stored, pixel, loaded),
    };
    resident = vec4(0.0);
    for (int i = 0; i < 8; i++) resident[i / 2] += float(sparseTexelsResidentARB(codes[i]));
    rows[pixel.y * 4 + pixel.x] = vec4[](
        vec4(color.x, colorAtLevel.x, shadow, shadowAtLevel), fetched, gathered, gatheredShadows, loaded);
}
