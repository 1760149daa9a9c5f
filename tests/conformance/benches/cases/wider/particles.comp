#version 450
// One step of particles that bounce in a box: whole structs are loaded and stored.
layout(local_size_x = 128) in;
struct Particle { vec3 at; float life; vec3 velocity; float mass; };
layout(std430, binding = 0) writeonly buffer Out { Particle next[]; };
layout(std430, binding = 1) readonly buffer In { Particle now[]; };

void main() {
    Particle p = now[gl_GlobalInvocationID.x];
    vec3 to_centre = 0.5 - p.at;
    p.velocity += 0.01 * to_centre / (p.mass + 0.1) * inversesqrt(dot(to_centre, to_centre) + 0.01);
    p.at += 0.1 * p.velocity;
    for (int axis = 0; axis < 3; axis++)
        if (p.at[axis] > 1.0) { p.at[axis] = 2.0 - p.at[axis]; p.velocity[axis] *= -0.8; }
    p.life -= 0.05;
    if (p.life < 0.0) { p.life = 1.0; p.at = vec3(0.5); }
    next[gl_GlobalInvocationID.x] = p;
}
