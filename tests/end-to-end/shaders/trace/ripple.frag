#version 450
layout(push_constant) uniform Wave { vec2 k; float t; int octaves; };
layout(location = 0) out vec4 color;

struct Ray { vec3 originAndMore; float reach[12]; };

float height(vec2 p) {
    float phase = dot(k, p) + t;
    return sin(phase);
}

void halve(inout float x) {
    if (x < 0.0) {
        discard;
    }
    x *= 0.5;
}

Ray upwards(float h) {
    Ray ray = Ray(vec3(0.0, h, 0.0), float[](0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
    ray.reach[octaves % 12] = h;
    return ray;
}

void main() {
    vec2 p = floor(gl_FragCoord.xy);
    float h = height(p);
    for (int i = 0; i < octaves; i++) {
        if (h > 2.0) {
            h = 2.0;
            break;
        }
        halve(h);
    }
    color = vec4(upwards(h).reach[0], fwidth(p.x), h, 1.0);
}
