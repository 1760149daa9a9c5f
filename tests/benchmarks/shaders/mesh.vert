#version 450
layout(binding = 0) uniform Camera { mat4 world_to_clip; vec3 eye; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 to_eye;
layout(location = 1) out vec3 surface_normal;
layout(location = 2) out vec2 surface_uv;

void main() {
    gl_Position = world_to_clip * vec4(position, 1.0);
    to_eye = eye - position;
    surface_normal = normal;
    surface_uv = uv;
}
