#version 460
#extension GL_GOOGLE_include_directive : require
#define SAMPLER usampler2D
#define AT xy
#define STEP xy
#define OFFSET ivec2(1, 0)
#define GATHER 0
#include "sample.glsl"
