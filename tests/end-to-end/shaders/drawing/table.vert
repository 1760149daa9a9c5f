#version 450
#extension GL_EXT_debug_printf : require
layout(binding = 0) readonly buffer Corners { vec4 positions[]; } corners;
layout(location = 0) out vec4 value;

void main() {
    gl_Position = corners.positions[gl_VertexIndex];
    value = vec4(gl_InstanceIndex);
    debugPrintfEXT("vertex %d", gl_VertexIndex);
}
