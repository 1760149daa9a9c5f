#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D materials[2];
layout(location = 0) flat in int mistake;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 color;

void main() {
    color = textureLod(materials[nonuniformEXT(int(gl_FragCoord.x) & 1)], vec2(0.5), 0.0);
    for (int i = 0; i < 2; i++) color += textureLod(materials[i], vec2(0.5), 0.0);
    if (mistake == 1) color += textureLod(materials[material], vec2(0.5), 0.0);
}
