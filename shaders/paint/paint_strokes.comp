/* parts.glsl, where all instances are whole. */
#version 460
#include "prelude.glsl"

#define WHOLE_INSTANCES
#include "parts.glsl"
