#version 450
// A lens: each colour is sampled at a radius of its own, then darkened towards the corners and stored.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D source;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 from_centre = (vec2(pixel) + 0.5) / vec2(imageSize(target)) - 0.5;
    float bulge = dot(from_centre, from_centre);
    vec3 color = vec3(
        textureLod(source, 0.5 + from_centre * (0.98 - 0.06 * bulge), 0.0).r,
        textureLod(source, 0.5 + from_centre * (0.98 - 0.08 * bulge), 0.0).g,
        textureLod(source, 0.5 + from_centre * (0.98 - 0.10 * bulge), 0.0).b);
    imageStore(target, pixel, vec4(color * smoothstep(0.0, 0.6, 0.7 - bulge), 1.0));
}
