#version 450
#extension GL_EXT_debug_printf : require
layout(binding = 1) readonly buffer Table { float entries[]; } table;
layout(location = 0) out float color;

void main() {
    int column = int(gl_FragCoord.x);
    color = table.entries[column] + dFdx(gl_FragCoord.y);
    debugPrintfEXT("column %d", column);
}
