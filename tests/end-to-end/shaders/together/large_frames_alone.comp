#version 450
#extension GL_GOOGLE_include_directive : require

uint innermost() {
    return 0;
}

#include "large_frames.glsl"
