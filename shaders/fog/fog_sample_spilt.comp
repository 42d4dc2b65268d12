/* sample.glsl, for a world with portals or orbs. */
#version 460
#include "prelude.glsl"

#include "sample.glsl"
