/* The baked occlusion of a world's models, on the device. */
#pragma once

#include "view/world.h"

#include "render/passes.h"

/* Starts zeroed. */
typedef struct Crevices {
    /* For each instance, the address of its model's words, or zero. Those begin with the place
     * among them of each cluster's first splat. */
    GpuBuffer table;
    GpuBuffer words;
} Crevices;

/* Sends them, the first time. The world has been set. */
bool crevices_set(Crevices *crevices, const World *world, Error *err);

/* Records their addition to the texels of splats, if there are any. */
void crevices_resolve(const Crevices *crevices, Gpu *gpu, const SampleArguments *arguments,
                      const GpuBuffer *tile_work);
