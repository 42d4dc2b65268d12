/* The brick renderer: it marches a ray through each instance of bricks that a pixel may see. What
 * is drawn does not depend on how the device orders its work. */
#pragma once

#include "view/sightings.h"
#include "view/world.h"

/* Starts zeroed. */
typedef struct Marcher {
    GpuBuffer view, sightings, horizon, work, panes;
    Sighting *list;
    size_t capacity;
} Marcher;

/* Records the drawing of a world's bricks into a view's marks, among those that are there. */
bool march_view(Marcher *marcher, const World *world, const View *view, Error *err);

/* Where a box in an instance's model may show in a view. False if it cannot. */
bool march_sight(Sighting *out, const World *world, const View *view, uint number, Box box);

/* What SHADER_WITH() needs, for any pass that reads a world's bricks. */
uint32_t march_features(const World *world);

void marcher_free(Marcher *marcher);
