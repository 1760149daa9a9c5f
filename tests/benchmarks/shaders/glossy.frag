#version 450
layout(binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec3 to_eye;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 LIGHT = vec3(0.48, 0.8, 0.36);

void main() {
    vec3 n = normalize(normal);
    float diffuse = max(dot(n, LIGHT), 0.0);
    float specular = pow(max(dot(n, normalize(LIGHT + normalize(to_eye))), 0.0), 32.0);
    color = vec4(texture(albedo, uv).rgb * (0.1 + diffuse) + 0.3 * specular, 1.0);
}
