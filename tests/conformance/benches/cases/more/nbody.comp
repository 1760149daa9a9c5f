#version 450
// The pull of all bodies on each, in tiles of workgroup memory.
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { vec4 pulls[]; };
layout(binding = 1) readonly buffer In { vec4 bodies[]; };

shared vec4 tile[128];

void main() {
    vec3 position = bodies[gl_GlobalInvocationID.x].xyz;
    vec3 pull = vec3(0.0);
    for (uint first = 0; first < bodies.length(); first += 128) {
        tile[gl_LocalInvocationIndex] = bodies[first + gl_LocalInvocationIndex];
        barrier();
        for (int i = 0; i < 128; i++) {
            vec3 offset = tile[i].xyz - position;
            float inverse = inversesqrt(dot(offset, offset) + 0.01);
            pull += offset * (tile[i].w * inverse * inverse * inverse);
        }
        barrier();
    }
    pulls[gl_GlobalInvocationID.x] = vec4(pull, 0.0);
}
