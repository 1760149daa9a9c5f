#version 450
layout(constant_id = 0) const bool FIXED = false;
layout(location = 0) in float NdotH;
layout(location = 0) out float highlight;
layout(push_constant) uniform Material { float roughness; } material;

float D_GGX(float NdotH, float roughness) {
    float alpha2 = roughness * roughness * roughness * roughness;
    float denominator = NdotH * NdotH * (alpha2 - 1.0) + 1.0;
    float D = alpha2 / (3.14159265 * denominator * denominator);
    return D;
}

void main() {
    float roughness = FIXED ? max(material.roughness, 0.045) : material.roughness;
    highlight = D_GGX(NdotH, roughness);
}
