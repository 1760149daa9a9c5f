#version 450
// A metallic-roughness material under one directional light, seen along -z.

layout(location = 0) in vec3 inNormal;
layout(location = 1) in vec2 inUV;
layout(location = 0) out vec4 outColor;

layout(binding = 0) uniform Material {
    float roughness;
    float metallic;
    float alphaCutoff;
} material;

layout(binding = 1) uniform Light {
    vec3 direction; // Toward the light.
    vec3 color;
    vec3 ambient;
} light;

layout(binding = 2) uniform sampler2D albedo;

const float PI = 3.14159265;

// How densely microfacets face the half vector.
float D_GGX(float NoH, float roughness) {
    float a2 = pow(roughness, 4.0);
    float d = NoH * NoH * (a2 - 1.0) + 1.0;
    return a2 / (PI * d * d);
}

// Height-correlated shadowing and masking, with the BRDF's denominator.
float V_Smith(float NoV, float NoL, float roughness) {
    float a2 = pow(roughness, 4.0);
    float towardView = NoL * sqrt(NoV * NoV * (1.0 - a2) + a2);
    float towardLight = NoV * sqrt(NoL * NoL * (1.0 - a2) + a2);
    return 0.5 / max(towardView + towardLight, 1e-5);
}

vec3 F_Schlick(float VoH, vec3 baseColor) {
    vec3 f0 = mix(vec3(0.04), baseColor, material.metallic);
    return f0 + (1.0 - f0) * pow(1.0 - VoH, 5.0);
}

void main() {
    vec4 base = texture(albedo, inUV);
    if (base.a < material.alphaCutoff) {
        discard;
    }
    vec3 n = normalize(inNormal);
    vec3 v = vec3(0.0, 0.0, 1.0);
    vec3 h = normalize(v + light.direction);
    float NoL = max(dot(n, light.direction), 0.0);

    vec3 f = F_Schlick(clamp(dot(v, h), 0.0, 1.0), base.rgb);
    vec3 specular = f * D_GGX(max(dot(n, h), 0.0), material.roughness) * V_Smith(abs(n.z), NoL, material.roughness);
    vec3 diffuse = (1.0 - f) * (1.0 - material.metallic) * base.rgb / PI;
    outColor = vec4((diffuse + specular) * light.color * NoL + light.ambient * base.rgb, base.a);
}
