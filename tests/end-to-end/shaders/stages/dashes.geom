#version 450
layout(points, invocations = 2) in;
layout(line_strip, max_vertices = 4) out;
layout(location = 0) in int count[];
layout(location = 0) out int number;

void main() {
    for (int i = 0; i < count[0]; i++) {
        number = 10 * gl_InvocationID + i;
        gl_Position = gl_in[0].gl_Position + float(i);
        gl_PrimitiveID = gl_PrimitiveIDIn;
        gl_Layer = gl_InvocationID;
        EmitVertex();
        if (i % 2 == 1) EndPrimitive();
    }
}
