#version 450
// Shows all that a fragment is given.
layout(location = 0) in vec4 smooth_color;
layout(location = 2) in Parts {
    mat2 matrix;
    noperspective float linear[2];
} parts;
layout(location = 6, component = 0) flat in int vertex;
layout(location = 6, component = 1) flat in int instance;

layout(location = 0) out vec4 sum;
layout(location = 1) out vec4 ids;
layout(location = 2) out vec4 interpolated;
layout(location = 3) out vec4 coordinates;
layout(location = 4) out vec4 slopes;

void main() {
    sum = vec4(1.0, vertex, instance, gl_FrontFacing);
    ids = vec4(vertex, instance, gl_PrimitiveID, gl_FragCoord.x + 100.0 * gl_FragCoord.y);
    interpolated = vec4(smooth_color.x, parts.matrix[1].x, parts.linear[0], parts.linear[1]);
    coordinates = vec4(gl_FragCoord.zw, gl_PointCoord);
    slopes = vec4(dFdxFine(parts.linear[0]), dFdyFine(parts.linear[0]), 0.0, 0.0);
}
