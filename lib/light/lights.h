/* A stage's lights on the device, with the shadow maps and voxel grids that they need. */
#pragma once

#include "light/lamps.h"
#include "light/lighting.h"
#include "light/media.h"
#include "light/panorama.h"
#include "light/plates.h"
#include "light/probes.h"
#include "light/spills.h"

/* Starts zeroed. */
typedef struct Lights {
    GpuBuffer buffer; /* one Lighting, then MediaTables */
    Lighting sent;
    Plates shadows, grids;
    Lamps lamps;
    Media media;
    Panorama panorama;
    Probes probes;
    Spills spills;
    uint32_t features; /* for SHADER_WITH(), on any shader that calls light_surface() */
} Lights;

typedef struct LightsRequest {
    const Stage *stage;
    const World *world;
    const View *camera; /* what it sees is lit most finely */
    bool sky_only;      /* only what the sky can reach is wanted, even if the sky is black */
    bool shared;        /* other views will use them too, and may see any part of the world */
    const World *const *worlds; /* as for spills_add_suns() */
} LightsRequest;

/* Records whatever brings the lights up to date. */
bool lights_set(Lights *lights, Rasteriser *rasteriser, const LightsRequest *request, Error *err);

/* The sky as a camera sees it. */
SkyLight lights_sky(const Stage *stage);

void lights_free(Lights *lights);
