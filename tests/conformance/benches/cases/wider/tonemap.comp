#version 450
// Exposure, a filmic curve, a vignette and the gamma of a display, from floats to bytes.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D scene;

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(id) + 0.5) / vec2(textureSize(scene, 0));
    vec3 color = texelFetch(scene, id, 0).rgb * exp2(1.5 - 2.0 * distance(uv, vec2(0.5)));
    color = color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14);
    color *= 1.0 - 0.5 * smoothstep(0.3, 0.9, length(uv - 0.5));
    imageStore(target, id, vec4(pow(clamp(color, 0.0, 1.0), vec3(1.0 / 2.2)), 1.0));
}
