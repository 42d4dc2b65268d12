#version 460
#include "develop_planes.glsl"
