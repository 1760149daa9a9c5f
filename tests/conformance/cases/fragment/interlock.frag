#version 460
// A plain read and write of the pixel's own word, inside a critical section.
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(set = 0, binding = 0) coherent buffer Words { uint words[]; };
layout(location = 0) out vec4 color;

void main() {
    uint pixel = uint(gl_FragCoord.y) * 3u + uint(gl_FragCoord.x);
    beginInvocationInterlockARB();
    uint before = words[pixel];
    words[pixel] = 2u * before + pixel;
    endInvocationInterlockARB();
    color = vec4(before);
}
