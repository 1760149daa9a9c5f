#version 460
// Projection divides the coordinates before their derivatives choose a level, and divides the reference too.
layout(set = 0, binding = 0) uniform Knobs { float scale, q; };
layout(set = 0, binding = 1) uniform sampler2D colors;
layout(set = 0, binding = 2) uniform sampler2DShadow depths;
layout(location = 0) out vec4 seen;

void main() {
    vec2 at = gl_FragCoord.xy * scale + 1.0 / 32.0;
    float reference = 0.4921875;
    seen.x = textureProj(colors, vec3(at * q, q)).x;
    seen.y = texture(depths, vec3(at, reference));
    seen.z = textureProj(depths, vec4(at, reference, 1.0) * q);
    seen.w = textureProj(depths, vec4(at, reference, 1.0) * q, 1.0);
}
