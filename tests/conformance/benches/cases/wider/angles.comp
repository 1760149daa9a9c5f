#version 450
// A lens with a swirl: polar coordinates, one sample, and a turn of the hue.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D picture;

void main() {
    vec2 at = (vec2(gl_GlobalInvocationID.xy) + 0.5) / 512.0 - 1.0;
    float radius = length(at), angle = atan(at.y, at.x) + 0.5 * (1.0 - smoothstep(0.0, 1.0, radius));
    vec3 color = textureLod(picture, 0.5 + 0.01 * radius * vec2(cos(angle), sin(angle)), 0.0).rgb;
    vec3 hue = clamp(abs(mod(angle + vec3(0, 4, 2), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(mix(color, hue, 0.3), 1));
}
