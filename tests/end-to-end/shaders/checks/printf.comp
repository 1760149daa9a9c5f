#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 2) in;

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id % 2 == 1) debugPrintfEXT("id %u is at %1.1v2f", id, vec2(id, 0.5));
}
