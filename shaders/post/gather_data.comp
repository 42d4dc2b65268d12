#version 460
#define DATA_PASS
#include "gather.glsl"
