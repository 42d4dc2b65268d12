/* A view's fog: voxelised in its frustum, lit, and integrated from the eye. */
#pragma once

#include "fog/froxels.h"
#include "light/lights.h"

/* All that the cells depend on. */
typedef struct FogInputs {
    FogGrid grid;
    Lighting lighting;
    uint64_t lights_version;
    uint64_t seen;
} FogInputs;

/* Starts zeroed. A view has one of its own. */
typedef struct Froxels {
    uint64_t grid, grid_before; /* the FogGrid as it is, and as it was until last filled */
    uint32_t features;          /* for SHADER_WITH(), on any shader that calls fog_along() */
    GpuBuffer filled[2], spare;
    FogInputs inputs;
    uint64_t version; /* how many times the cells have been filled */
} Froxels;

/* Records whatever brings the cells up to date with `lights`. Unless they need nothing, those that
 * they replace stay whole until the next time. `seen` has a bit for each of the stage's fogs that
 * counts. */
bool froxels_set(Froxels *froxels, const Lights *lights, const World *world, const View *camera,
                 uint64_t seen, Error *err);
