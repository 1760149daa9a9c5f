#version 460
#extension GL_GOOGLE_include_directive : require
#define SAMPLER sampler3D
#define AT xyz
#define STEP xyz
#define OFFSET ivec3(1, -1, 2)
#include "sample.glsl"
