#version 460
#extension GL_GOOGLE_include_directive : require
#define SAMPLER sampler2DShadow
#define SHADOW
#include "sample.glsl"
