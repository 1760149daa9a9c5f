#version 460
#extension GL_GOOGLE_include_directive : require
#define SAMPLER isampler2D
#define AT xy
#define STEP xy
#define OFFSET ivec2(-1, 1)
#define GATHER 1
#include "sample.glsl"
