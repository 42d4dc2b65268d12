/* The light that comes out of portals and orbs, from the worlds that they show. */
#pragma once

#include "scene/stage.h"

/* Gives the openings of a world's stage their radiance, and the stage a sun for each portal that
 * one may shine through, while there is room. `stages` has one for each world, all just set to one
 * moment; those that have been through this already will do. */
void spill_gather(Stage *const *stages, const Scene *scene);
