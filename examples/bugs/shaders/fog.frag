#version 310 es
precision mediump float;
layout(constant_id = 0) const bool FIXED = false;
layout(location = 0) in highp vec3 to_camera;
layout(location = 0) out float fog;

void main() {
    vec3 offset = to_camera;
    float range = FIXED ? length(to_camera) : length(offset);
    fog = min(range / 1000.0, 1.0);
}
