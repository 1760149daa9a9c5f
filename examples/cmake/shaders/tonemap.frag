#version 460
// Exposes and tone-maps a pixel. It only computes, so its C needs no library.

layout(set = 0, binding = 0) uniform Camera {
    float exposure;
    vec3 tints[2];
} camera;

layout(location = 0) in vec3 radiance;
layout(location = 1) flat in int tint;
layout(location = 0) out vec4 color;

vec3 reinhard(vec3 light) {
    return light / (1.0 + light);
}

vec3 exposed(vec3 light, int which) {
    return light * camera.tints[which] * exp2(camera.exposure);
}

void main() {
    if (any(isnan(radiance))) discard;
    color = vec4(reinhard(exposed(radiance, tint)), 1.0);
}
