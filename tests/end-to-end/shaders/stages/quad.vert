#version 460
#extension GL_EXT_multiview : require
layout(location = 0) in vec2 corner;
layout(location = 0) out vec2 uv;
layout(push_constant) uniform View { mat2 turn; } view;

void main() {
    uv = corner * 0.5 + 0.5;
    gl_Position = vec4(view.turn * corner, float(gl_VertexIndex - gl_BaseVertex), 1.0);
    gl_PointSize = float(gl_InstanceIndex - gl_BaseInstance);
    gl_ClipDistance[1] = float(10 * gl_DrawID + gl_ViewIndex);
}
