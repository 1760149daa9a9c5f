#version 450
layout(location = 1) flat in vec4 flat_color;
layout(location = 0) out vec4 color;

void main() {
    if (int(gl_FragCoord.x + gl_FragCoord.y) % 5 == 0) discard;
    color = flat_color;
    gl_FragDepth = floor(clamp(flat_color.z, 0.0, 1.0) * 4.0) / 4.0;
}
