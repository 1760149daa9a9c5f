#version 450
// A lit, bump-mapped floor in perspective: trilinear samples with implicit derivatives.
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2D bumps;
layout(location = 0) out vec4 color;

void main() {
    vec2 screen = gl_FragCoord.xy / 1024.0;
    float depth = 1.0 / (0.55 + screen.y);
    vec2 uv = vec2(screen.x - 0.5, 1.0) * depth;
    vec3 base = texture(albedo, uv * 0.25).rgb;
    vec3 detail = texture(albedo, uv * 0.125 + 0.3).rgb;
    vec3 normal = normalize(vec3(texture(bumps, uv * 0.2).xy * 0.4 - 0.2, 1.0));
    vec3 to_light = normalize(vec3(0.2, 1.0, 0.8) - vec3(uv, 0.0));
    float diffuse = max(dot(normal, to_light), 0.0);
    float specular = pow(max(dot(normal, normalize(to_light + vec3(0.0, -0.6, 0.8))), 0.0), 12.0);
    color = vec4(mix(base, detail, 0.3) * (0.1 + diffuse) + 0.2 * specular, 1.0);
}
