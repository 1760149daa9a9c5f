#version 450
#extension GL_EXT_fragment_shader_barycentric : require
// The fragment shader's decorations count, and a vector may feed a shorter one.
layout(location = 0) in vec2 smooth_value;
layout(location = 1) noperspective in vec2 linear_value;
layout(location = 2) pervertexEXT in vec4 corners[];
layout(location = 0) out vec4 interpolated;
layout(location = 1) out vec4 coordinates;
layout(location = 2) out vec2 by_hand;
layout(location = 3, component = 0) out int primitive;
layout(location = 3, component = 1) out int facing;

void main() {
    interpolated = vec4(smooth_value, linear_value);
    coordinates = gl_FragCoord;
    by_hand = mat3x2(corners[0].xy, corners[1].xy, corners[2].xy) * gl_BaryCoordEXT;
    primitive = gl_PrimitiveID;
    facing = gl_FrontFacing ? 1 : -1;
}
