#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared vec4 body[8];

void main() {
    uint id = gl_LocalInvocationIndex;
    body[id] = vec4(1.0);
    barrier();
    vec3 other = BUG ? body[id ^ 1].xyw : body[id ^ 1].xyz;
    body[id].w = length(other);
    data.values[id] = uint(other.x);
}
