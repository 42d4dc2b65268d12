/* The Vulkan back end: the device takes batches of tiles down to splats or bricks, while the host
 * writes the batch before. */
#pragma once

#include "eval/batch.h"
#include "eval/native.h"
#include "gpu/gpu.h"

/* Set the first two members of a zeroed one. gpu_close() frees its buffers. */
typedef struct Vulkan {
    Gpu *gpu;
    Native *native; /* takes the tiles whose lists are too long for one dispatch */

    size_t batch_splats; /* the room in one batch; zero for what suits the device */

    GpuBuffer edits, pieces, entries, cells, ledger, block_words, leaf_spans, staged, ordered;
    GpuBuffer upload, ledger_copy, readback;
    uint32_t features;      /* of the shaders that evaluate this volume */
    double crowding;        /* the last batch's need for room, over what was expected */
    size_t unwritten_tiles; /* whose words are on their way to `readback`; none is empty */
    size_t tile_starts[BATCH_TILES_LIMIT + 1]; /* there, in bytes; and then the end */
    GpuTicket arrival;
} Vulkan;

/* Call it whenever the volume changes. */
bool vulkan_set_volume(Vulkan *vulkan, const Volume *volume, Error *err);

/* As native_write(). */
bool vulkan_write(Vulkan *vulkan, const Volume *volume, const Cell *tiles, size_t count,
                  Error *err);
