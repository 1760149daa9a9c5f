#version 450
layout(location = 0) flat in int mistake;
layout(location = 0) out vec4 color;

void main() {
    if (mistake == 1) color += vec4(0.5);
    if (mistake == 2) return;
    if (mistake == 3) discard;
    color.rgb = vec3(1.0);
    if (mistake != 4) color.a = 1.0;
}
