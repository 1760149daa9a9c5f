#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
vec2 range;

void start() {
    range.x = 1.0;
    if (!BUG) range.y = 3.0;
}

void main() {
    start();
    data.values[gl_LocalInvocationIndex] = uint(range.y + range.x);
}
