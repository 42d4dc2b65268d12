/* large.glsl, with blur and opacity. */
#version 460
#include "prelude.glsl"

#define SOFT
#include "large.glsl"
