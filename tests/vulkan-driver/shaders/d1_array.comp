#version 460
#extension GL_GOOGLE_include_directive : require
#define SAMPLER sampler1DArray
#define AT xy
#define STEP x
#define OFFSET 2
#include "sample.glsl"
