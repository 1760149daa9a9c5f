#version 460
#extension GL_GOOGLE_include_directive : require
#define SAMPLER samplerCubeArray
#define AT xyzw
#define GATHER 0
#include "sample.glsl"
