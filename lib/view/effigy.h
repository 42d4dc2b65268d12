/* Makes what transitions need of a model: its motes, and its shape as a solid and as fog. */
#pragma once

#include "gpu/gpu.h"
#include "splat/model.h"
#include "view/fading.h"

/* Starts zeroed, and serves model after model. */
typedef struct Effigy {
    Likeness likeness;
    Mote *motes; /* the host's copy */
    GpuBuffer buffer;
    uint64_t serial; /* of its geometry */
} Effigy;

/* The model is not empty, and its finest splats are `voxel` apart. */
bool effigy_make(Effigy *effigy, Gpu *gpu, const Model *model, float voxel, Error *err);
