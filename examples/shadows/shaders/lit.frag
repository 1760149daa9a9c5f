#version 450
layout(binding = 1) uniform Light { mat4 world_to_map; vec3 to_sun; vec3 eye; } light;
layout(binding = 2) uniform sampler2DShadow shadow_map;

layout(location = 0) in Surface {
    vec3 position;
    vec3 normal;
    flat vec3 color;
} surface;
layout(location = 0) out vec4 color;

// The share of the sun that reaches a point, from four filtered comparisons.
float sunlight(vec3 position) {
    vec3 at = (light.world_to_map * vec4(position, 1.0)).xyz;
    vec2 uv = vec2(0.5, -0.5) * at.xy + 0.5, texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        sum += textureLod(shadow_map, vec3(uv + (vec2(i % 2, i / 2) - 0.5) * texel, at.z), 0.0);
    }
    return sum / 4.0;
}

void main() {
    vec3 normal = normalize(surface.normal);
    vec3 halfway = normalize(light.to_sun + normalize(light.eye - surface.position));
    float sun = max(dot(normal, light.to_sun), 0.0) * sunlight(surface.position);
    vec3 sky = vec3(0.16, 0.2, 0.3) * (0.7 + 0.3 * normal.y);
    float gloss = 0.5 * pow(max(dot(normal, halfway), 0.0), 60.0);
    color = vec4(surface.color * sky + (surface.color + gloss) * vec3(1.0, 0.92, 0.78) * sun, 1.0);
}
