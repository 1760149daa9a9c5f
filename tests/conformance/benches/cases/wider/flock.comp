#version 450
// Steers each bird by all those near it.
layout(local_size_x = 128) in;
struct Bird { vec2 at, velocity; };
layout(std430, binding = 0) writeonly buffer Out { Bird next[]; };
layout(std430, binding = 1) readonly buffer In { Bird birds[]; };

void main() {
    Bird own = birds[gl_GlobalInvocationID.x];
    vec2 centre = vec2(0), heading = vec2(0), away = vec2(0);
    int near = 0;
    for (uint i = 0; i < birds.length(); i++) {
        if (i == gl_GlobalInvocationID.x) continue;
        float far = distance(birds[i].at, own.at);
        if (far < 0.1) { centre += birds[i].at; heading += birds[i].velocity; near++; }
        if (far < 0.025) away -= birds[i].at - own.at;
    }
    if (near > 0) own.velocity += 0.02 * (centre / float(near) - own.at) + 0.005 * heading / float(near);
    next[gl_GlobalInvocationID.x] = Bird(own.at + 0.04 * own.velocity, 1.0 + own.velocity + 0.05 * away);
}
