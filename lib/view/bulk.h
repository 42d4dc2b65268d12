/* Which parts of a model's box are solid, worked out from its splats; see Bulk in druse.h. */
#pragma once

#include "gpu/gpu.h"
#include "splat/model.h"
#include "view/druse.h"

/* Records the sending of its words to `buffer`. The model is not empty, and `voxel` is the spacing
 * of its finest splats. */
bool bulk_send(Bulk *bulk, GpuBuffer *buffer, Gpu *gpu, const Model *model, float voxel,
               Error *err);
