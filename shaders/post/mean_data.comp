#version 460
#define DATA_PASS
#include "mean.glsl"
