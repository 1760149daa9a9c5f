#version 460
#extension GL_EXT_ray_tracing : require

layout(location = 0) rayPayloadInEXT vec2 shade;

void main() {
    shade = vec2(8.0, 9.0);
}
