/* The Vulkan back end: the device takes batches of tiles down to splats, while the host writes the
 * batch before. */
#pragma once

#include "eval/batch.h"
#include "eval/native.h"
#include "gpu/gpu.h"

/* Set the first two members of a zeroed one. gpu_close() frees its buffers. */
typedef struct Vulkan {
    Gpu *gpu;
    Native *native; /* takes the tiles whose lists are too long for one dispatch */

    GpuBuffer edits, pieces, entries, cells, ledger, block_splats, leaf_spans, staged, ordered;
    GpuBuffer upload, ledger_copy, readback;
    double crowding;  /* the last batch's need for room, over what was expected */
    size_t unwritten; /* splats that are on their way to `readback` */
    GpuTicket arrival;
} Vulkan;

/* Call it whenever the volume changes. */
bool vulkan_set_volume(Vulkan *vulkan, const Volume *volume, Error *err);

/* As native_write_splats(). */
bool vulkan_write_splats(Vulkan *vulkan, const Volume *volume, const Cell *tiles, size_t count,
                         Error *err);
