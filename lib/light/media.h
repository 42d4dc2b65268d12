/* A stage's fog and occluders on the device. */
#pragma once

#include "light/lighting.h"
#include "view/world.h"

/* These follow the Lighting in its buffer. */
typedef struct MediaTables {
    FogBody bodies[SCENE_FOG_LIMIT];
    Sieve sieves[SUN_LIMIT];
    Capsule capsules[SCENE_OCCLUDER_LIMIT];
} MediaTables;

/* Starts zeroed. */
typedef struct Media {
    MediaTables sent;
    uint64_t version;                 /* changes with that */
    FogBody bodies[SCENE_FOG_LIMIT];  /* those that have any density */
    Transform cubes[SCENE_FOG_LIMIT]; /* from their own spaces */
    uint8_t fogs[SCENE_FOG_LIMIT];    /* their numbers in the stage */
    size_t body_count;
    Box box; /* about all of them */
    uint32_t features;
} Media;

/* Finds the bodies and their box. */
void media_gather(Media *media, const Air *air, const World *world);

/* Then sends them, and sets lighting->medium for the suns that it has. */
void media_send(Media *media, Lighting *lighting, const GpuBuffer *buffer, const Air *air,
                const World *world);

/* Where a view sees each body; see sieve.h. */
void media_bounds(Box *bounds, const Media *media, const View *view);
