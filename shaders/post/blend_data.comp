#version 460
#define DATA_PASS
#include "blend.glsl"
