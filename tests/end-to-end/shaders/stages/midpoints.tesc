#version 450
layout(vertices = 3) out;
layout(location = 0) in float weight[];
layout(location = 0) out float doubled[];
layout(location = 1) patch out float total;

void main() {
    doubled[gl_InvocationID] = 2.0 * weight[gl_InvocationID];
    vec4 next = gl_in[(gl_InvocationID + 1) % gl_PatchVerticesIn].gl_Position;
    gl_out[gl_InvocationID].gl_Position = 0.5 * (gl_in[gl_InvocationID].gl_Position + next);
    gl_TessLevelOuter[gl_InvocationID] = float(gl_PrimitiveID + gl_InvocationID);
    barrier();
    if (gl_InvocationID == 0) {
        total = doubled[0] + doubled[1] + doubled[2];
        gl_TessLevelInner[0] = gl_TessLevelOuter[2];
    }
}
