#version 450
// Integrates orbits in double precision, by Runge and Kutta's four stages.
layout(local_size_x = 128) in;
layout(std430, binding = 0) writeonly buffer Out { float radii[]; };
layout(std430, binding = 1) readonly buffer In { float speeds[]; };

dvec4 change(dvec4 state) {
    double radius = length(state.xy);
    return dvec4(state.zw, -state.xy / (radius * radius * radius));
}

void main() {
    dvec4 state = dvec4(1, 0, 0, 0.8 + 0.4 * speeds[gl_GlobalInvocationID.x]);
    for (int i = 0; i < 40; i++) {
        dvec4 a = change(state), b = change(state + 0.025 * a);
        dvec4 c = change(state + 0.025 * b), d = change(state + 0.05 * c);
        state += 0.05 / 6.0 * (a + 2.0 * (b + c) + d);
    }
    radii[gl_GlobalInvocationID.x] = float(length(state.xy));
}
