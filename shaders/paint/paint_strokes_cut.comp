/* parts.glsl, where some instances are cut. */
#version 460
#include "prelude.glsl"

#include "parts.glsl"
