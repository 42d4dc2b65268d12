/* A batch's words in a form that deflates well. Each field of each splat is predicted from the
 * splats before it, and what is left goes into a plane of bytes with others of its kind. */
#pragma once

#include "splat/model.h"

enum {
    TAG_PLANES = TAG('P', 'L', 'A', 'N'),
    PLANES = FIELD_ENTRY + CHANNELS,
    /* A residual takes up to three bytes. */
    PLANES_BYTES = 3 * PLANES * BATCH_SPLATS + 4 * BATCH_CLUSTERS * PALETTE_WORDS,
};

/* `words` are those of `count` clusters, one after another. Returns how many bytes it wrote. */
size_t planes_pack(uint8_t *out, const Cluster *clusters, size_t count, const uint32_t *words);

/* The reverse, for headers that are possible. False if `size` bytes do not give just those words.
 */
bool planes_unpack(uint32_t *words, const Cluster *clusters, size_t count, const uint8_t *in,
                   size_t size);
