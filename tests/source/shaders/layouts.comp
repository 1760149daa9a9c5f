#version 450
// One struct in std140 and in std430, and elements with every kind of padding.
layout(local_size_x = 2, local_size_y = 3) in;

struct Kernel { float taps[2]; float scale; };
struct Body { vec3 position; bool awake; mat3 turn; vec3 path[2]; mat2 shear; Kernel kernels[1]; double mass; };

layout(std140, binding = 1) uniform Settings { Kernel kernel; };
layout(std430, binding = 0) buffer Bodies { Body bodies[]; };
layout(std430, binding = 2) buffer Kernels { Kernel kernels[]; };

layout(constant_id = 0) const int HALF = 21;
const int WHOLE = 2 * HALF;

void main() {
    if (gl_LocalInvocationIndex > 0) return;
    Body body = bodies[1];
    bodies[0].mass = body.awake ? body.position.z + body.turn[2].y + body.path[1].x + body.shear[1].x + body.kernels[0].scale + body.mass + WHOLE : 0.0;
}
