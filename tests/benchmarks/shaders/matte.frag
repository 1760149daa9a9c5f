#version 450
layout(binding = 1) uniform sampler2D albedo;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float diffuse = max(dot(normalize(normal), vec3(0.48, 0.8, 0.36)), 0.0);
    color = vec4(texture(albedo, uv).rgb * (0.1 + diffuse), 1.0);
}
