/* lamp_small.glsl, for instances that are cut. */
#version 460
#include "prelude.glsl"

#include "lamp_small.glsl"
