#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { vec4 values[]; } source;
layout(binding = 1) buffer Target { vec4 values[]; } target;

void main() {
    uint at = gl_GlobalInvocationID.x;
    target.values[at] += 2.0 * source.values[at];
}
