/* lamp_small.glsl, for whole instances. */
#version 460
#include "prelude.glsl"

#define WHOLE_INSTANCES
#include "lamp_small.glsl"
