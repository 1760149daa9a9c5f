#version 450
#include "lib/waves.glsl"
#include <tides.glsl>

layout(location = 0) flat in int which;
layout(location = 0) out float height;

void main() {
#ifdef FOG
    height = wave(which) + tide() + OFFSET;
#endif
}
