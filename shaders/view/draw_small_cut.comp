/* small.glsl, for instances that are cut, in a view that takes marks. */
#version 460
#include "prelude.glsl"

#include "stamp.glsl"

#include "small.glsl"
