/* A stage's portals and orbs on the device, with the shadow maps of the suns that shine through. */
#pragma once

#include "light/lighting.h"
#include "light/plates.h"

/* Starts zeroed. */
typedef struct Spills {
    GpuBuffer buffer;
    Spill sent[SCENE_OPENING_LIMIT];
    SpillSet set;
    uint32_t features;
    bool glows;       /* one of them gives light */
    uint64_t version; /* changes with `sent`, and with the maps */

    Plates maps;
    View beyond[SUN_LIMIT]; /* the same maps, in the worlds that their suns belong to */
    uint64_t beyond_version;
} Spills;

/* Sends them. */
bool spills_set(Spills *spills, const Stage *stage, const World *world, Error *err);

/* Adds the suns that shine through portals, and records the drawing of their maps if need be.
 * `worlds` has one for each in the table; those that the suns belong to have been set. */
bool spills_add_suns(Lighting *lighting, Spills *spills, Rasteriser *rasteriser, const Stage *stage,
                     const World *world, const World *const *worlds, Error *err);
