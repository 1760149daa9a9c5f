#version 450
layout(location = 0) out vec4 color;

float falloff(float depth) {
    return 1.0 / depth;
}

void main() {
    color = vec4(vec3(0.1, 0.2, 0.4) * falloff(gl_FragCoord.y), 1.0);
}
