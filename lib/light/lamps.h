/* A stage's lamps and spots on the device, with their cookies and shadow maps. */
#pragma once

#include "light/lamp_light.h"
#include "light/plates.h"

/* Starts zeroed. */
typedef struct Lamps {
    Plates maps;
    GpuBuffer buffer, rows, cookies;
    LampLight *sent; /* what `buffer` holds */
    LampSet set;
    uint64_t version; /* changes with `sent` */
    Halo halos[SCENE_HALO_LIMIT];
    size_t halo_count;
    uint32_t features; /* that shaders need for them; see lighting.h */
    Texture *by_asset; /* the cookies */
} Lamps;

/* Records whatever brings them up to date. Lamps that matter most to `camera` get the finest
 * maps. */
bool lamps_set(Lamps *lamps, Rasteriser *rasteriser, const World *world, const Stage *stage,
               const View *camera, Error *err);

void lamps_free(Lamps *lamps);
