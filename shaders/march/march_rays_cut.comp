/* panes.glsl, for instances that are cut. */
#version 460
#include "prelude.glsl"

#include "panes.glsl"
