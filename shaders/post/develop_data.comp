#version 460
#define DATA_PASS
#include "develop_planes.glsl"
