/* small.glsl, for sharp views of opaque models. */
#version 460
#include "prelude.glsl"

#include "small.glsl"
