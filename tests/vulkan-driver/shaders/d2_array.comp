#version 460
#extension GL_GOOGLE_include_directive : require
#define SAMPLER sampler2DArray
#define AT xyz
#define STEP xy
#define OFFSET ivec2(0, 1)
#define GATHER 3
#include "sample.glsl"
