#version 460
#extension GL_GOOGLE_include_directive : require
#define SAMPLER samplerCube
#define AT xyz
#define GATHER 1
#include "sample.glsl"
