/* beauty.glsl, for a world with no portals or orbs. */
#version 460
#include "prelude.glsl"

#define NO_SPILLS
#include "beauty.glsl"
