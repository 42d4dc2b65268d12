/* panes.glsl, for whole instances. */
#version 460
#include "prelude.glsl"

#define WHOLE_INSTANCES
#include "panes.glsl"
