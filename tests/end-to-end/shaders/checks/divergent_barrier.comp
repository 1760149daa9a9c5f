#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    if (gl_LocalInvocationIndex == 7) return;
    if (!BUG || gl_LocalInvocationIndex < 4) {
        barrier();
    } else {
        barrier();
    }
}
