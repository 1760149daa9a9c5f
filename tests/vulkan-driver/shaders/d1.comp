#version 460
#extension GL_GOOGLE_include_directive : require
#define SAMPLER sampler1D
#define AT x
#define STEP x
#define OFFSET -3
#include "sample.glsl"
