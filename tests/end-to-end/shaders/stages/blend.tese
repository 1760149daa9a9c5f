#version 450
layout(triangles) in;
layout(location = 0) in float doubled[];
layout(location = 1) patch in float total;
layout(location = 0) out vec4 facts;

void main() {
    gl_Position = gl_TessCoord.x * gl_in[0].gl_Position + gl_TessCoord.y * gl_in[1].gl_Position
        + gl_TessCoord.z * gl_in[2].gl_Position;
    facts = vec4(doubled[2] / total, gl_TessLevelOuter[1] + gl_TessLevelInner[0], gl_PatchVerticesIn, gl_PrimitiveID);
}
