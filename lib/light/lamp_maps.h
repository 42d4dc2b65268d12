/* Which way each lamp's shadow maps face, and how fine they are. */
#pragma once

#include "light/lamp_light.h"
#include "light/plates.h"

/* Fills in each lamp's `map`, and draws those that `plates` does not hold already. */
bool lamp_maps_set(LampLight *lamps, size_t count, Plates *plates, Rasteriser *rasteriser,
                   const World *world, const View *camera, Error *err);
