/* Fitting one stroke to the surface about it. Private to this folder. */
#pragma once

#include "paint/dots.h"
#include "paint/stroke.h"

/* A fit looks this many spacings about it. */
#define FIT_REACH 2.2f

/* Sets the place, shape and paint of the stroke that begins at a dot; `spacing` and `seed` must be
 * set. `sweep` is the distance over which courses change where the surface leaves them free.
 * Returns how much of the surface there is unlike the stroke, from 0 to 1. */
float stroke_fit(Stroke *stroke, const Dots *dots, const Dot *origin, float sweep);
