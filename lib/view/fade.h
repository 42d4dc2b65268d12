/* Instances that are cloaked or dissolving: where they are, and the drawing of their motes. */
#pragma once

#include "view/world.h"

/* Gives an instance that has been placed and is shown any transition that its pose has. */
bool fade_dress(Guise *guise, Instance *instance, World *world, uint32_t slot, const Pose *pose,
                Error *err);

/* One of the world's instances that fades, as it would be in another pose. */
Fading fade_posed(const World *world, const Instance *instance, const Pose *pose);

/* In the world: maps whose cubes from -1 to 1 cover its solid and its fog, and its motes. */
Transform fade_body(const Fading *fading);
Transform fade_cloud(const Fading *fading);

/* The box about both. */
Box fade_box(const Fading *fading);

/* Records the drawing of the motes of the instance that wears a guise. Its `count` views are
 * on the device, and `features` are DRAW_ bits. */
void fade_draw_motes(const World *world, size_t guise, uint64_t views, size_t count,
                     uint32_t features);
