#version 450
layout(binding = 0) uniform View { mat4 world_to_clip; } view;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
// For each instance.
layout(location = 2) in mat4 object_to_world;
layout(location = 6) in vec3 color;

layout(location = 0) out Surface {
    vec3 position;
    vec3 normal;
    flat vec3 color;
} surface;

void main() {
    surface.position = (object_to_world * vec4(position, 1.0)).xyz;
    surface.normal = mat3(object_to_world) * normal;
    surface.color = color;
    gl_Position = view.world_to_clip * vec4(surface.position, 1.0);
}
