#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) uniform sampler2D relief;
layout(location = 0) flat in int mistake;
layout(location = 0) out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / 8.0;
    bool isLeft = gl_FragCoord.x < 3.0;
    color = vec4(0.0);
    if (isLeft && mistake == 1) color.x = dFdx(uv.x);
    if (isLeft && mistake == 2) discard;
    for (int i = 0; i < (isLeft && mistake == 3 ? 2 : 1); i++) color += texture(relief, uv);
    // Whole quads take this branch, and a demoted pixel still helps its neighbours.
    if (gl_FragCoord.x < 4.0) color.y = dFdy(uv.y);
    if (isLeft) demote;
    color += texture(relief, uv);
}
