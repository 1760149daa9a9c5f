#version 460
#extension GL_EXT_shared_memory_block : require
// Blocks of workgroup memory lie over one another.
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { uint values[]; } data;
shared Floats { layout(offset = 8) float floats[2]; };
shared Words { uint words[4]; };

void main() {
    floats[gl_LocalInvocationIndex] = 1.0 + gl_LocalInvocationIndex;
    barrier();
    data.values[gl_LocalInvocationIndex] = words[3 - gl_LocalInvocationIndex];
}
