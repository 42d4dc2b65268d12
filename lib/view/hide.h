/* What the models of membranes and ambers say of them. */
#pragma once

#include "view/world.h"

/* The colour of a skin as a whole, by skin_hue(). */
vec3 hide_colour(const World *world, const Instance *instance, bool amber);

/* Whether a point of world space has the instance's surface on every side of it. */
bool hide_surrounds(const World *world, const Instance *instance, vec3 point);
