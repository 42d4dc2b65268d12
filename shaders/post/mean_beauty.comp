#version 460
#include "mean.glsl"
