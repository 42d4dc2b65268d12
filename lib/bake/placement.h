/* Where probes go in a scene that has no `probes` line. */
#pragma once

#include "view/world.h"

/* One chart holds all that there is, wherever it moves. If the cameras look at a small part of
 * that, finer ones hold what is before them. */
bool charts_place(BakedChart *charts, uint32_t *count, const Scene *scene, const Survey *survey,
                  Error *err);
