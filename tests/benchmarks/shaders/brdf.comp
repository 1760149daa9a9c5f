#version 450
// glslang: -g --keep-uncalled
// The three terms of the Cook-Torrance model, as `benches/helpers.rs` has them in glam.

float distribution_ggx(vec3 normal, vec3 halfway, float roughness) {
    float alpha = roughness * roughness;
    float alphaSquared = alpha * alpha;
    float cosine = max(dot(normal, halfway), 0.0);
    float spread = cosine * cosine * (alphaSquared - 1.0) + 1.0;
    return alphaSquared / (3.14159265 * spread * spread);
}

float geometry_schlick(float cosine, float roughness) {
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    return cosine / (cosine * (1.0 - k) + k);
}

vec3 fresnel(float cosine, vec3 headOn) {
    return headOn + (1.0 - headOn) * pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0);
}

void main() {}
