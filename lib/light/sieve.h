/* Finding which things a view's pixels may see. */
#pragma once

#include "light/medium.h"
#include "view/box.h"

/* Boxes here are in a view: x and y in pixels, and z in depth. */
#define BOX_ENDLESS \
    ((Box){{-FOG_ENDLESS, -FOG_ENDLESS, 0}, {FOG_ENDLESS, FOG_ENDLESS, FOG_ENDLESS}})

/* Where a view sees the cube from -1 to 1 of some space, from anywhere that its eye strays to. It
 * is empty if the cube lies behind the eye. */
Box sieve_bounds(const View *view, const Transform *cube);

/* Its bins lie over the part of `within` that bounded things take. There are at most 64 things. */
Sieve sieve_of(const Box *things, size_t count, Box within);

/* All of a view's pixels and a margin about them, at any depth. */
Box sieve_picture(const View *view, float margin);
