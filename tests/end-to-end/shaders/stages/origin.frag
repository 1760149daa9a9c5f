#version 450
// glslang: -G -g
// In OpenGL, y counts from the bottom.
layout(pixel_center_integer) in vec4 gl_FragCoord;
layout(location = 0) out vec3 facts;

void main() { facts = vec3(gl_FragCoord.xy, dFdy(gl_FragCoord.y)); }
