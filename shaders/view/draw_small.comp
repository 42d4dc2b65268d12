/* small.glsl, for whole instances in a view that takes marks. */
#version 460
#include "prelude.glsl"

#define WHOLE_INSTANCES
#include "stamp.glsl"

#include "small.glsl"
