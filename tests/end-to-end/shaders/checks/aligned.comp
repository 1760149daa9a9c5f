#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, buffer_reference_align = 16) buffer Items { vec4 values[]; };
layout(push_constant) uniform Push { Items source; Items target; } push;

void main() {
    vec4 value = push.source.values[1];
    push.target.values[0] = value;
}
