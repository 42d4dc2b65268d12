#version 460
#include "blend.glsl"
