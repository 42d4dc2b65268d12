/* skin.glsl, for all passes but the one that composes. */
#version 460
#include "prelude.glsl"

#define NO_COMPOSING
#include "skin.glsl"
