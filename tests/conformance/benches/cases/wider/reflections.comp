#version 450
// Blurry reflections: four samples between the levels that a roughness picks.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D scene;

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(id) + 0.5) / 512.0;
    vec3 sum = vec3(0);
    for (int i = 1; i <= 4; i++)
        sum += textureLod(scene, vec2(uv.x, 1.0 - uv.y * 0.2 * float(i)), uv.x * float(i)).rgb;
    imageStore(target, id, vec4(sum / 4.0, 1));
}
