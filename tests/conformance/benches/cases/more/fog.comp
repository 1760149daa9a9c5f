#version 450
// Marches through a volume of densities: trilinear samples of a 3D image, until the ray is spent.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
layout(binding = 1) uniform sampler3D densities;

void main() {
    vec2 screen = (vec2(gl_GlobalInvocationID.xy) + 0.5) / 256.0 - 1.0;
    vec3 at = vec3(0.5, 0.5, 0.0), stride = normalize(vec3(screen, 2.0)) / 24.0, light = vec3(0.0);
    float clear = 1.0;
    for (int i = 0; i < 24 && clear > 0.1; i++) {
        float density = 0.2 * textureLod(densities, at += stride, 0.0).r;
        light += clear * density * at;
        clear *= 1.0 - density;
    }
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(light, 1.0 - clear));
}
