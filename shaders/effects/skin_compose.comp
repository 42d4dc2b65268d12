/* skin.glsl, for the pass that composes. */
#version 460
#include "prelude.glsl"

#include "skin.glsl"
