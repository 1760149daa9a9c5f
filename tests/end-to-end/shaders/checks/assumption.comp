#version 450
#extension GL_EXT_expect_assume : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    assumeEXT(gl_LocalInvocationIndex < (BUG ? 7 : 8));
}
