#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
// The point size, a clip distance and a cull distance.
layout(location = 2) in vec3 extra;
layout(location = 3) in vec2 shift;

layout(location = 0) out vec4 smooth_color;
layout(location = 1) flat out vec4 flat_color;
layout(location = 2) out Parts {
    mat2 matrix;
    noperspective float linear[2];
} parts;
layout(location = 6, component = 0) flat out int vertex;
layout(location = 6, component = 1) flat out int instance;

out gl_PerVertex {
    vec4 gl_Position;
    float gl_PointSize;
    float gl_ClipDistance[1];
    float gl_CullDistance[1];
};

void main() {
    gl_Position = position + vec4(shift * position.w, 0.0, 0.0);
    gl_PointSize = extra.x;
    gl_ClipDistance[0] = extra.y;
    gl_CullDistance[0] = extra.z;
    smooth_color = flat_color = color;
    parts.matrix = mat2(color.wzyx);
    parts.linear = float[](color.x, color.y);
    vertex = gl_VertexIndex;
    instance = gl_InstanceIndex;
}
