/* large.glsl, for instances that are cut. */
#version 460
#include "prelude.glsl"

#include "large.glsl"
